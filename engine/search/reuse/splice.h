// Adapts an agent's earlier path to a new start and target.
#pragma once

#include "engine/search/astar/place.h"

namespace airlane {

// Stores in `line` a path from `start` to the target that follows the part of
// `earlier` between them. It does not test whether that is clear. Returns false
// if the two are too far from `earlier` for this to be a good route. `earlier`
// may stop `shortfall` voxels short of the target.
bool Splice(const Line& earlier, const GridPoint& start, const Target& target,
            double shortfall, Line& line);

// Whether `line` is just the remainder of `earlier` after the agent has flown
// part of it. If so, it is as good a route as `earlier` was.
bool IsRestOf(const Line& earlier, const Line& line);

}  // namespace airlane
