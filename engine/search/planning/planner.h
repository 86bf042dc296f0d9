// The implementation of Pathfinder, and the place to start reading. A flight
// request passes through these steps, each of which calls the next:
//
//   planning/link_route    tries the world's links, if the request asks
//   planning/ship_route    allows for moving parts, if there are any
//   planning/planner       gets the view of the world that the request sees
//   planning/volume_limit  retries if the path is in too many volumes
//   planning/multi_leg     makes one leg for each via point and goal
//   flying/leg             snaps a leg's ends, and handles failure
//   flying/line_finder     tries the straight line and reusable paths
//   astar/route_finder     runs the A*, and smooths its corridor
//   astar/corridor_search  is the A* itself
//
// The volume_limit and multi_leg steps do nothing for a plain request. At the
// end, planning/shaping adds any margin or curve.
//
// An aircraft's request goes to aircraft/aircraft_route first, and any other
// with a departure to timing/timed_route. Both call the steps from planner on.
//
// A walk goes from multi_leg to walking/walk and walking/walk_finder, and a
// mixed route to planning/mixed_route. Both end in the same A*.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "engine/base/interrupt.h"
#include "engine/search/astar/route_finder.h"
#include "engine/search/planning/request_plan.h"
#include "engine/search/walking/walk_finder.h"
#include "engine/world/snapshot.h"

namespace airlane {

// Owns the memory that searches reuse. One thread at a time.
class Planner {
 public:
  // Whether to find out which obstacle makes a goal unreachable, which costs
  // about one more search. With kNotNeeded the path is the same, but may lack
  // its message and its failure.
  enum class Cause { kNamed, kNotNeeded };

  Planner(const SearchCost& cost, uint32_t max_expansions)
      : finder_(cost), max_expansions_(max_expansions) {}

  absl::StatusOr<RequestPlan> Parse(const Snapshot& snapshot,
                                    const PathRequest& request) const {
    return RequestPlan::Parse(snapshot.map(), request, max_expansions_);
  }

  // The plan must be for the snapshot's map. A request that did not parse gets
  // a path with the status kInvalid. The call fails only if it is interrupted.
  absl::StatusOr<Path> Find(const Snapshot& snapshot,
                            const absl::StatusOr<RequestPlan>& plan,
                            Interrupt interrupt, Cause cause = Cause::kNamed);

  absl::StatusOr<std::vector<Path>> FindGroup(const Snapshot& snapshot,
                                              const GroupRequest& group,
                                              Interrupt interrupt);

  // For distance fields.
  WalkFinder& walk_finder() { return walk_finder_; }

 private:
  absl::StatusOr<Path> FindWithLinks(const Snapshot& snapshot,
                                     const RequestPlan& plan,
                                     Interrupt interrupt, Cause cause);
  absl::StatusOr<Path> FindWithoutLinks(const Snapshot& snapshot,
                                        const RequestPlan& plan,
                                        Interrupt interrupt, Cause cause);

  absl::StatusOr<std::vector<Path>> FlyGroupAmongShips(
      const Snapshot& snapshot, const RequestPlan& plan,
      const std::vector<Vec3>& starts, Interrupt interrupt);
  absl::StatusOr<std::vector<Path>> FlyGroup(const Snapshot& snapshot,
                                             const RequestPlan& plan,
                                             const std::vector<Vec3>& starts,
                                             Interrupt interrupt);

  // Frees the memory that an unusually long search has left.
  void Trim();

  // These fail with CANCELLED, or with INVALID_ARGUMENT if a forbidden zone is
  // too large to block.
  absl::StatusOr<Path> Fly(const Snapshot& snapshot, const RequestPlan& plan,
                           Interrupt interrupt, Cause cause);
  absl::StatusOr<Path> FlyAhead(const Snapshot& snapshot,
                                const RequestPlan& plan, Interrupt interrupt,
                                Cause cause);
  absl::StatusOr<Path> WalkOrMix(const Snapshot& snapshot,
                                 const RequestPlan& plan, Interrupt interrupt);

  RouteFinder finder_;
  WalkFinder walk_finder_;
  Line line_;  // Scratch memory.
  uint32_t max_expansions_;
};

}  // namespace airlane
