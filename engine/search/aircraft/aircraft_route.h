// Finds a curve for a flyer with a least speed. This is the entry to the
// folder.
//
// A plain search first snaps the ends, and tells whether any route exists. Its
// route then guides the search over headings (heading_search.h). If the request
// has a departure and a scheduled body is in the way, the aircraft either goes
// round or circles (holding.h), whichever arrives sooner.
#pragma once

#include "engine/search/flying/leg_context.h"
#include "engine/search/planning/multi_leg.h"

namespace airlane {

// `find_plain` is only given requests with no curve. Fails only as that does.
absl::StatusOr<Path> FindAircraftRoute(const LegContext& context,
                                       const PathRequest& request,
                                       FindPathFn find_plain);

}  // namespace airlane
