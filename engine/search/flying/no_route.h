#pragma once

#include "engine/search/flying/leg_context.h"

namespace airlane {

// Makes `path` unreachable, and says which of two places that do not connect is
// shut in, and by what. It begins `finder` anew.
void ExplainNoRoute(const LegContext& context, const PathRequest& request,
                    const Place& start, const Place& goal, Path& path);

}  // namespace airlane
