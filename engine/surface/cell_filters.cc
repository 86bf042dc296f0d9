#include "engine/surface/cell_filters.h"

#include <algorithm>

namespace airlane {
namespace {

// Lists in `face` the steep cells that follow the gentle `cell` on that side,
// and returns whether they are the face of a step.
bool FindStepFace(const CellGrid& tops, const std::vector<bool>& steep,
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

// Tests the disc that the walker covers round a cell, by following the joins
// between cells.
class Disc {
 public:
  Disc(const CellGrid& floors, const Gait& gait)
      : joined_(floors.Join(gait)),
        row_(static_cast<size_t>(gait.reach()) + 1) {
    const double radius = gait.radius - kRounding;
    for (int y = 0; y <= gait.reach(); ++y) {
      const double across = std::max(0, y - 1);
      const double along =
          std::sqrt(std::max(0.0, radius * radius - across * across));
      widths_.push_back(radius > 0 ? static_cast<size_t>(std::ceil(along)) : 0);
    }
    ceilings_.reserve(floors.cells.size());
    for (const FloorCell& cell : floors.cells) {
      // A ledge may run through a cell that is not whole.
      const bool sound = cell.whole || IsSurrounded(floors.IndexOf(cell));
      ceilings_.push_back(sound ? cell.ceiling : 0);
    }
  }

  // The lowest ceiling over the disc round a cell. It is 0 if any of the disc
  // lacks ground, or has cells that are not joined.
  Height CeilingAround(uint32_t cell) {
    Height ceiling = kSky;
    for (size_t side = 0; side < kSides && ceiling > 0; ++side) {
      ceiling = std::min(ceiling, CeilingIn(cell, side, (side + 1) % kSides));
    }
    return ceiling;
  }

 private:
  bool IsSurrounded(uint32_t cell) const {
    for (size_t side = 0; side < kSides; ++side) {
      const uint32_t beside = joined_[cell][side];
      if (beside == CellGrid::kNone ||
          joined_[beside][(side + 1) % kSides] == CellGrid::kNone) {
        return false;
      }
    }
    return true;
  }

  // The same for the quarter of the disc between two sides.
  Height CeilingIn(uint32_t center, size_t along, size_t across) {
    Height ceiling = kSky;
    for (size_t y = 0; y < widths_.size(); ++y) {
      for (size_t x = 0; x <= widths_[y]; ++x) {
        uint32_t cell = y == 0 ? center : joined_[row_[x]][across];
        if (x > 0) {
          const uint32_t onward = joined_[row_[x - 1]][along];
          if (y > 0 && onward != cell) return 0;
          cell = onward;
        }
        if (cell == CellGrid::kNone) return 0;
        row_[x] = cell;
        ceiling = std::min(ceiling, ceilings_[cell]);
      }
    }
    return ceiling;
  }

  std::vector<CellGrid::Neighbours> joined_;
  std::vector<Height> ceilings_;
  std::vector<size_t> widths_;  // The last column of each row of a quarter.
  std::vector<uint32_t> row_;
};

}  // namespace

CellGrid DropCliffs(const CellGrid& tops, const std::vector<bool>& steep,
                    const Gait& gait) {
  std::vector<bool> dropped = steep;
  std::vector<uint32_t> face;
  tops.ForEachCell([&](const Column& column, const FloorCell& cell) {
    for (size_t side = 0; side < 2 && !steep[tops.IndexOf(cell)]; ++side) {
      if (!FindStepFace(tops, steep, gait, &cell, column, side, face)) continue;
      for (const uint32_t index : face) dropped[index] = false;
    }
  });
  return CellGrid::Build(tops.rect, [&](const Column& column, auto& kept) {
    for (const FloorCell& cell : tops.At(column)) {
      if (!dropped[tops.IndexOf(cell)]) kept.push_back(cell);
    }
  });
}

CellGrid Erode(const CellGrid& floors, const Rect& core, const Gait& gait) {
  Disc disc(floors, gait);
  return CellGrid::Build(core, [&](const Column& column, auto& kept) {
    if (!floors.rect.Contains(column)) return;
    for (const FloorCell& cell : floors.At(column)) {
      const Height ceiling = disc.CeilingAround(floors.IndexOf(cell));
      if (ceiling - cell.top < gait.height) continue;
      kept.emplace_back(cell).ceiling = ceiling;
    }
  });
}

}  // namespace airlane
