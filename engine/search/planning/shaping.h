// Gives a polyline the margin, the curve and the clearances that its request
// asks for.
#pragma once

#include "absl/status/status.h"
#include "engine/search/flying/leg_context.h"
#include "engine/search/planning/multi_leg.h"

namespace airlane {

inline bool AsksForShaping(const PathRequest& request) {
  return request.margin > 0 || request.curve || request.report_clearances;
}

// Also works out the length and the cost anew. `find` serves a curve whose
// agent is carried off the polyline by its velocity. Fails only if interrupted.
absl::Status ShapePath(const LegContext& context, const PathRequest& request,
                       FindPathFn find, Path& path);

}  // namespace airlane
