#pragma once

#include "engine/search/flying/passage.h"
#include "engine/search/path.h"

namespace airlane {

// Makes `path` unreachable, and says which of two places that do not connect is
// shut in, and by what. It begins `finder` anew.
void ExplainNoRoute(const LegSetting& setting, const PathRequest& request,
                    const Place& start, const Place& goal, RouteFinder& finder,
                    Path& path);

}  // namespace airlane
