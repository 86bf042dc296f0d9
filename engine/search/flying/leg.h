#pragma once

#include "absl/status/statusor.h"
#include "engine/search/flying/passage.h"
#include "engine/search/path.h"

namespace airlane {

// Answers a valid request, with a budget, from its start to its `goal` with a
// polyline. It leaves the other goals, via points, volumes, margin and curve to
// its caller. `line` is scratch memory. Fails only if interrupted.
absl::StatusOr<Path> FindLeg(const LegSetting& setting,
                             const PathRequest& request, RouteFinder& finder,
                             Line& line);

// The same, into an empty path.
absl::Status FindLeg(const LegSetting& setting, const PathRequest& request,
                     RouteFinder& finder, Line& line, Path& path);

}  // namespace airlane
