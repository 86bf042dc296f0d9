#pragma once

#include "absl/status/statusor.h"
#include "engine/base/interrupt.h"
#include "engine/search/path.h"
#include "engine/search/route_finder.h"
#include "engine/world/snapshot.h"

namespace airlane {

// What all the legs of one request have in common.
struct LegSetting {
  const Snapshot& snapshot;
  const Space& space;
  const Tolls& tolls;
  Interrupt interrupt;
};

// Answers a valid request from its start to its `goal` with a polyline. It
// leaves the other goals, via points, volumes, margin and curve to its caller.
// `line` is scratch memory. Fails only if interrupted.
absl::StatusOr<Path> FindLeg(const LegSetting& setting,
                             const PathRequest& request, RouteFinder& finder,
                             Line& line);

}  // namespace airlane
