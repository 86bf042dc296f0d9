// Merges floor cells into the rectangles that a walk is searched over.
#pragma once

#include <vector>

#include "engine/octree/octree.h"
#include "engine/surface/floor_cell.h"

namespace airlane {

// A rectangle of floor cells that are all joined to their neighbours in it. It
// may slope, or hold some stairs.
struct Slab {
  Rect rect;

  // The box that stands for it in a search. It reaches from the lowest ground
  // to a step above the highest, so neighbours' boxes meet in an upright
  // rectangle.
  Box box;
};

// Covers the cells with few slabs, as near to square as it can, and sets each
// cell's `slab`. The result depends on the cells alone.
std::vector<Slab> MergeCells(CellGrid& floors, const Gait& gait,
                             const Axes& axes);

}  // namespace airlane
