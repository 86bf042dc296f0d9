// Finds a timed path for a flyer that can hover.
//
// The plain path is tried first. If a scheduled body would meet it, a search
// over safe intervals (safe_intervals.h) finds where to wait or step aside. A
// body that is at rest there is also tried as an obstacle, in case another
// route is quicker.
#pragma once

#include "absl/status/statusor.h"
#include "engine/search/flying/leg_context.h"
#include "engine/world/hazards.h"

namespace airlane {

// It ignores the request's departure.
using FindPlainPathIn = absl::FunctionRef<absl::StatusOr<Path>(
    const Snapshot&, const PathRequest&)>;

// The request must have a departure.
absl::StatusOr<Path> FindTimedRoute(const LegContext& context,
                                    const PathRequest& request,
                                    FindPlainPathIn find);

// What a search for the request must miss.
Hazards HazardsOf(const Snapshot& snapshot, const PathRequest& request);

// Gives the path that status, with the body as the cause. It keeps its points.
void BlameBody(const ScheduledBody& body, PathStatus status, Path& path);

}  // namespace airlane
