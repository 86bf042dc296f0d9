// Finds routes for creatures that both fly and walk.
#pragma once

#include "absl/status/statusor.h"
#include "engine/search/astar/corridor_search.h"
#include "engine/search/planning/multi_leg.h"
#include "engine/surface/ground.h"
#include "engine/world/snapshot.h"

namespace airlane {

struct MixedContext {
  const Snapshot& snapshot;
  const View& air;
  const Ground& ground;
  FindPathFn fly;
  FindPathFn walk;
  Interrupt interrupt;
};

// Finds a path from a valid request's start to its `goal`. One search over air
// and ground together chooses where to land and take off. Then the context's
// `fly` and `walk` find the legs in between. Fails if interrupted.
absl::StatusOr<Path> FindMixedRoute(const MixedContext& context,
                                    const PathRequest& request,
                                    CorridorSearch& search);

}  // namespace airlane
