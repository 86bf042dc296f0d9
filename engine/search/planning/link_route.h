// Finds the cheapest route that may take links.
//
// A link may cost less than the distance between its ends, which would mislead
// the A* on boxes. So links stay out of that search. A second A* runs over
// their ends instead. Each of its edges is a plain search, which is made only
// once the edge's straight length shows that it could be on the best route.
#pragma once

#include "engine/search/planning/multi_leg.h"
#include "engine/world/alterations.h"

namespace airlane {

// The request must have one goal, and a budget. `find` is given requests
// without links. If no route reaches the goal, the result is that of `find` for
// the whole request.
absl::StatusOr<Path> FindLinkRoute(const NameTable<AddLink>& links,
                                   const PathRequest& request, FindPathFn find);

}  // namespace airlane
