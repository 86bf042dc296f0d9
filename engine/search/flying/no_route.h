// Explains why a flight's goal is unreachable.
#pragma once

#include "engine/search/flying/leg_context.h"

namespace airlane {

// For two places that do not connect: marks `path` as unreachable, and records
// which end is shut in, and by what. It may reset the context's finder.
void ExplainNoRoute(const LegContext& context, const PathRequest& request,
                    const Place& start, const Place& goal, Path& path);

}  // namespace airlane
