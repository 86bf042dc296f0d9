// A request's altitude band, applied to one map.
#pragma once

#include <vector>

#include "engine/bake/map.h"
#include "engine/octree/band.h"
#include "engine/world/access.h"

namespace airlane {

// The space that the band allows, in world units and in voxels.
Aabb InWorld(const Map& map, const AltitudeBand& band);
Band InGrid(const Map& map, const AltitudeBand& band);

// Converts a line to world units, and keeps rounding from taking any of its
// points out of the band.
std::vector<Vec3> InWorld(const Map& map, const AltitudeBand& band,
                          const Line& line);

}  // namespace airlane
