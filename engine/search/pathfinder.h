// Finds paths through the air and over the ground, on the caller's thread.
//
//   Pathfinder pathfinder;
//   Path path = pathfinder.Find(*world.snapshot(), {.start = a, .goal = b});
//   if (path.status == PathStatus::kComplete) Fly(path.points);
//
// Positions and lengths are in the level's world units. A path keeps the
// agent's radius from everything in the snapshot. The same request on the same
// snapshot always gets the same path, whatever was asked before.
#pragma once

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/base/interrupt.h"
#include "engine/base/limits.h"
#include "engine/search/path.h"

namespace airlane {

class Planner;
class Snapshot;

// A pathfinder owns the memory that searches reuse, so give each thread its
// own. It serves any snapshot of any map.
class Pathfinder {
 public:
  // No request gets more than `max_expansions`, whatever it asks for. That
  // bounds its time, and its memory at about 600 bytes an expansion.
  explicit Pathfinder(const SearchCost& cost = {},
                      uint32_t max_expansions = limits::kExpansions);
  Pathfinder(Pathfinder&&) noexcept;
  Pathfinder& operator=(Pathfinder&&) noexcept;
  ~Pathfinder();

  // A wrong request gets the status kInvalid, and a message that names the
  // field.
  Path Find(const Snapshot& snapshot, const PathRequest& request);

  // The same, but fails with CANCELLED once `interrupt` returns true.
  absl::StatusOr<Path> Find(const Snapshot& snapshot,
                            const PathRequest& request, Interrupt interrupt);

  // Returns a path for each start, in order. Members share routes, so each path
  // depends on the whole group. A wrong start gets the status kInvalid, and any
  // other mistake fails the call with INVALID_ARGUMENT.
  absl::StatusOr<std::vector<Path>> FindGroup(
      const Snapshot& snapshot, const GroupRequest& group,
      Interrupt interrupt = NeverInterrupt);

  // For the engine's own use.
  Planner& planner() { return *planner_; }

 private:
  std::unique_ptr<Planner> planner_;
};

}  // namespace airlane
