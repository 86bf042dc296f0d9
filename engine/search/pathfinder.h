// Finds paths through the air and over the ground.
//
//   Pathfinder pathfinder;
//   Path path = pathfinder.Find(*world.snapshot(), {.start = a, .goal = b});
//   if (path.status == PathStatus::kComplete) Fly(path.points);
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "engine/base/interrupt.h"
#include "engine/search/path.h"
#include "engine/search/route_finder.h"
#include "engine/search/walk_finder.h"
#include "engine/world/snapshot.h"

namespace airlane {

// Owns the memory that searches reuse, so give each thread its own. It serves
// any snapshot of any map, and an answer never depends on earlier requests.
class Pathfinder {
 public:
  // To name what seals a route costs about a search. Without that, the path is
  // the same but may lack its message and its failure.
  enum class Cause { kNamed, kNotNeeded };

  // No request gets more than `max_expansions`, whatever it asks for. That
  // bounds its time, and its memory at about 600 bytes an expansion.
  explicit Pathfinder(const SearchCost& cost = {},
                      uint32_t max_expansions = limits::kExpansions)
      : finder_(cost), max_expansions_(max_expansions) {}

  // A wrong request gets the status kInvalid.
  Path Find(const Snapshot& snapshot, const PathRequest& request);

  // The same, but fails with CANCELLED once `interrupt` returns true.
  absl::StatusOr<Path> Find(const Snapshot& snapshot,
                            const PathRequest& request, Interrupt interrupt,
                            Cause cause = Cause::kNamed);

  // A path for each start, in order. Each depends on the whole group. A wrong
  // start gets the status kInvalid, and anything else that is wrong fails with
  // INVALID_ARGUMENT.
  absl::StatusOr<std::vector<Path>> FindGroup(
      const Snapshot& snapshot, const GroupRequest& group,
      Interrupt interrupt = NeverInterrupt);

  // For distance fields.
  WalkFinder& walk_finder() { return walk_finder_; }

 private:
  // The same request, with a budget that is neither 0 nor above the limit.
  PathRequest WithBudget(PathRequest request) const;
  void Trim();

  // These fail with INVALID_ARGUMENT or CANCELLED.
  absl::StatusOr<Path> Answer(const Snapshot& snapshot,
                              const PathRequest& request, Interrupt interrupt,
                              Cause cause);
  absl::StatusOr<Path> AnswerOnFoot(const Snapshot& snapshot,
                                    const PathRequest& request, size_t layer,
                                    Interrupt interrupt);

  RouteFinder finder_;
  WalkFinder walk_finder_;
  Line line_;
  uint32_t max_expansions_;
};

}  // namespace airlane
