#pragma once

#include <vector>

#include "engine/surface/floor_cell.h"

namespace airlane {

// Drops the cells that are `steep`, but for those on the face of a step: a
// short row between gentle cells, all of it within the walker's step. A cell's
// fate depends on those within Gait::bevel columns.
CellGrid DropCliffs(const CellGrid& tops, const std::vector<bool>& steep,
                    const Gait& gait);

}  // namespace airlane
