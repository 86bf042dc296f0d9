#pragma once

#include "engine/search/astar/place.h"

namespace airlane {

// Makes `line` lead from `start` to the target by the stretch of `earlier` that
// lies between them, with no test of whether it is clear. Returns false if they
// are too far off it for that to be a good way. `earlier` may stop `shortfall`
// voxels short of the target.
bool Splice(const Line& earlier, const GridPoint& start, const Target& target,
            double shortfall, Line& line);

// Whether `line` is what is left of `earlier` for an agent that has flown along
// it, and so is as good as that was.
bool IsRestOf(const Line& earlier, const Line& line);

}  // namespace airlane
