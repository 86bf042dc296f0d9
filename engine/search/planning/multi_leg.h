// Via points, and several goals.
#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "engine/search/path.h"

namespace airlane {

using FindPathFn = absl::FunctionRef<absl::StatusOr<Path>(const PathRequest&)>;

// Joins a leg to each via point with the cheapest leg to any goal. Goals are
// tried from the nearest, until the next is farther in a straight line than the
// best so far costs. All the legs share the request's budget. `find` gets
// requests with one goal and no via points.
// `snap_reach` is the most that an end may be moved.
absl::StatusOr<Path> FindMultiLegPath(const PathRequest& request,
                                      double snap_reach, FindPathFn find);

}  // namespace airlane
