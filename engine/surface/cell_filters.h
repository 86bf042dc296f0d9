// Removes the floor cells that a walker cannot use: those that are too steep,
// and those too near a wall or a ledge.
#pragma once

#include <vector>

#include "engine/surface/floor_cell.h"

namespace airlane {

// Drops the cells that are marked `steep`, except those on the slanted face of
// a step: a short row between gentle cells, whose whole rise is within the
// walker's step. The result for a cell depends on the cells within Gait::bevel
// columns.
CellGrid DropCliffs(const CellGrid& tops, const std::vector<bool>& steep,
                    const Gait& gait);

// How many columns beyond `core` Erode() needs the floors of.
inline int ErosionMargin(const Gait& gait) { return gait.reach() + 1; }

// Keeps the cells of `core` in which the walker, wherever it stands, is at
// least its radius from walls and ledges. Each gets the lowest ceiling within
// that radius.
CellGrid Erode(const CellGrid& floors, const Rect& core, const Gait& gait);

}  // namespace airlane
