#include "engine/surface/bevels.h"

#include <algorithm>

namespace airlane {
namespace {

// Lists the steep cells that follow a gentle one on that side, and returns
// whether they are the face of a step.
bool FindFace(const CellGrid& tops, const std::vector<bool>& steep,
              const Gait& gait, const FloorCell* cell, Column column,
              size_t side, std::vector<uint32_t>& face) {
  face.clear();
  Height lowest = cell->gentle_top();
  Height highest = cell->top - cell->depth;
  while (std::ssize(face) <= gait.bevel) {
    column += StepTo(side);
    if (!tops.rect.Contains(column)) return false;
    cell = gait.JoinedAmong(*cell, tops.At(column));
    if (cell == nullptr) return false;
    lowest = std::min(lowest, cell->gentle_top());
    highest = std::max(highest, cell->top - cell->depth);
    if (highest - lowest > gait.step) return false;
    if (!steep[tops.IndexOf(*cell)]) return true;
    face.push_back(tops.IndexOf(*cell));
  }
  return false;
}

}  // namespace

CellGrid DropCliffs(const CellGrid& tops, const std::vector<bool>& steep,
                    const Gait& gait) {
  std::vector<bool> dropped = steep;
  std::vector<uint32_t> face;
  tops.rect.ForEach([&](const Column& column) {
    for (const FloorCell& cell : tops.At(column)) {
      for (size_t side = 0; side < 2 && !steep[tops.IndexOf(cell)]; ++side) {
        if (!FindFace(tops, steep, gait, &cell, column, side, face)) continue;
        for (const uint32_t index : face) dropped[index] = false;
      }
    }
  });
  CellGrid kept{tops.rect};
  tops.rect.ForEach([&](const Column& column) {
    for (const FloorCell& cell : tops.At(column)) {
      if (!dropped[tops.IndexOf(cell)]) kept.cells.push_back(cell);
    }
    kept.EndColumn();
  });
  return kept;
}

}  // namespace airlane
