#pragma once

#include <vector>

#include "engine/search/flying/leg_context.h"

namespace airlane {

// Turns a searched line into the points of a path, from the request's start or
// its snap. Unless `goal` is null, the line ends at its place, and the points
// go on to the request's goal or its snap. It may change `line`.
std::vector<Vec3> PointsOfLeg(const LegContext& context,
                              const PathRequest& request, const PathEnd& start,
                              const PathEnd* goal, Line& line);

}  // namespace airlane
