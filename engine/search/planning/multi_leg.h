// Splits a request with via points or several goals into legs, each with one
// start and one goal, and joins their paths.
#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "engine/search/path.h"

namespace airlane {

using FindPathFn = absl::FunctionRef<absl::StatusOr<Path>(const PathRequest&)>;

// Adds the points of `leg`, which starts where `path` ends, and all that is
// said of them.
void Extend(Path& path, const Path& leg);

// Finds a leg to each via point in turn, and then the cheapest leg to any goal.
// Goals are tried nearest first, until the straight distance to the next one
// exceeds the best cost so far. All legs share the request's budget.
//
// `find` is only given requests with one goal and no via points. `snap_reach`
// is the farthest that snapping may move a start or a goal.
absl::StatusOr<Path> FindMultiLegPath(const PathRequest& request,
                                      double snap_reach, FindPathFn find);

}  // namespace airlane
