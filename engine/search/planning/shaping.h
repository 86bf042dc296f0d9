// The last step of a flight request: applies the margin and the curve that it
// asks for to the searched polyline, and measures the clearances.
#pragma once

#include "absl/status/status.h"
#include "engine/search/flying/leg_context.h"
#include "engine/search/planning/multi_leg.h"

namespace airlane {

inline bool AsksForShaping(const PathRequest& request) {
  return request.margin > 0 || request.curve || request.report_clearances;
}

// Reshapes `path` in place, and recomputes its length and cost. `find` is used
// for a curve whose starting velocity carries the agent off the polyline, so
// that it needs a new route. Fails only if interrupted.
absl::Status ShapePath(const LegContext& context, const PathRequest& request,
                       FindPathFn find, Path& path);

}  // namespace airlane
