#pragma once

#include <vector>

#include "engine/octree/octree.h"
#include "engine/surface/floor_cell.h"

namespace airlane {

// A merged cell: a rectangle of floor cells that are all joined to their
// neighbours in it. It may slope, or hold some stairs.
struct Slab {
  Rect rect;

  // What the search knows it by. It reaches from its lowest ground to a step
  // above its highest, so the boxes of neighbours meet in an upright rectangle.
  Box box;
};

// Covers the cells with few, fat slabs, and tells each cell its own. The result
// depends on the cells alone.
std::vector<Slab> MergeCells(CellGrid& floors, const Gait& gait,
                             const Axes& axes);

}  // namespace airlane
