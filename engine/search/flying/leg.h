// Finds one leg of a flight: a polyline from one start to one goal. It snaps
// the ends, gets a line from FindLine(), and handles the goal tolerance,
// partial paths and failure messages.
#pragma once

#include "absl/status/statusor.h"
#include "engine/search/flying/leg_context.h"

namespace airlane {

// The request must be valid, and have a budget. Other goals, via points, the
// volume limit, the margin and the curve are left to the caller. Fails only if
// interrupted.
absl::StatusOr<Path> FindLeg(const LegContext& context,
                             const PathRequest& request);

// The same, but fills in `path`, which must be empty.
absl::Status FindLeg(const LegContext& context, const PathRequest& request,
                     Path& path);

}  // namespace airlane
