#pragma once

#include "engine/surface/floor_cell.h"

namespace airlane {

// How far beyond `core` the floors must be known.
inline int ErosionMargin(const Gait& gait) { return gait.reach() + 1; }

// The cells of `core` from every point of which the walker keeps its radius
// from walls and ledges. Each gets the lowest ceiling within that radius.
CellGrid Erode(const CellGrid& floors, const Rect& core, const Gait& gait);

}  // namespace airlane
