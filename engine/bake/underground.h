// The bake's step that blocks the space under the ground.
#pragma once

#include "engine/bake/terrain.h"
#include "engine/octree/grid.h"
#include "engine/octree/octree.h"

namespace airlane {

struct UndergroundSetting {
  const PlumbLine& plumb;
  const Terrain& terrain;
  const Grid& grid;
  int threads;
  Interrupt interrupt;  // If it fires, the result must be discarded.
  bool is_tile = false;
};

// Blocks the boxes of a baked tree that have the ground above them and nothing
// below them. It returns nothing if that would shut the way into a space with a
// floor, such as a cave that opens in the underside of a floating island.
//
// One tile cannot show whether that is so. For a tile, it returns nothing if
// those boxes touch the open air at all.
std::optional<Octree> WithoutUnderground(const UndergroundSetting& setting,
                                         const Octree& tree);

}  // namespace airlane
