// Joins a searched line to the request's exact start and goal.
#pragma once

#include <vector>

#include "engine/search/flying/leg_context.h"

namespace airlane {

// Converts `line` to world units, and extends it back to the request's start,
// or to where that snapped. If `goal` is not null, the line must end at its
// place, and is extended to the goal likewise. May modify `line`.
std::vector<Vec3> PointsOfLeg(const LegContext& context,
                              const PathRequest& request, const PathEnd& start,
                              const PathEnd* goal, Line& line);

}  // namespace airlane
