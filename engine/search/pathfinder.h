// Finds flight paths.
//
//   Pathfinder pathfinder;
//   Path path = pathfinder.Find(*world.snapshot(), {.start = a, .goal = b});
//   if (path.status == PathStatus::kComplete) Fly(path.points);
#pragma once

#include "absl/status/statusor.h"
#include "engine/base/interrupt.h"
#include "engine/search/path.h"
#include "engine/search/route_finder.h"
#include "engine/world/snapshot.h"

namespace airlane {

// Owns the memory that searches reuse, so give each thread its own. It serves
// any snapshot of any map, and an answer never depends on earlier requests.
class Pathfinder {
 public:
  explicit Pathfinder(const SearchCost& cost = {}) : finder_(cost) {}

  // A wrong request gets the status kInvalid.
  Path Find(const Snapshot& snapshot, const PathRequest& request);

  // The same, but fails with CANCELLED once `interrupt` returns true.
  absl::StatusOr<Path> Find(const Snapshot& snapshot,
                            const PathRequest& request, Interrupt interrupt);

 private:
  // Fails with INVALID_ARGUMENT or CANCELLED.
  absl::StatusOr<Path> Answer(const Snapshot& snapshot,
                              const PathRequest& request, Interrupt interrupt);

  RouteFinder finder_;
  Line line_;
};

}  // namespace airlane
