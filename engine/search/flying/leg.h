#pragma once

#include "absl/status/statusor.h"
#include "engine/search/flying/leg_context.h"

namespace airlane {

// Answers a valid request, with a budget, from its start to its `goal` with a
// polyline. It leaves the other goals, via points, volumes, margin and curve to
// its caller. `line` is scratch memory. Fails only if interrupted.
absl::StatusOr<Path> FindLeg(const LegContext& context,
                             const PathRequest& request);

// The same, into an empty path.
absl::Status FindLeg(const LegContext& context, const PathRequest& request,
                     Path& path);

}  // namespace airlane
