// Floor cells, the walkable ground's counterpart of voxels. A cell is the free
// space above solid ground in one column, like an open span in Recast.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>
#include <vector>

#include "engine/surface/plan.h"
#include "engine/surface/walker.h"

namespace airlane {

// A height in the grid, in parts of a voxel. Voxels alone are too coarse to
// tell a stair from a step that is too high.
using Height = int32_t;
inline constexpr Height kPerVoxel = 512;
inline constexpr Height kSky = Height{3} << 29;  // Above any map and walker.

// These round down and up, but ignore an error of a hundredth of a unit.
inline Height HeightBelow(double voxels) {
  return static_cast<Height>(
      std::floor(std::clamp(voxels * kPerVoxel + 0.01, -1e6, double{kSky})));
}
inline Height HeightAbove(double voxels) {
  return static_cast<Height>(
      std::ceil(std::clamp(voxels * kPerVoxel - 0.01, -1e6, double{kSky})));
}
inline double InVoxels(Height height) { return height * (1.0 / kPerVoxel); }

struct FloorCell {
  Height top = 0;  // The highest point of the ground in the column.
  Height ceiling = kSky;

  // Within the column, the ground falls to `depth` below `top`. Its slope is
  // `rise` per voxel along each axis of the plan.
  int16_t depth = 0;
  std::array<int16_t, 2> rise{};

  // If `top` is on something steep, how far it is above the gentle ground.
  uint16_t steep_height : 15 = 0;

  bool whole : 1 = false;  // Whether there is ground at all four corners.
  uint32_t slab = 0;       // The index of its slab in the tile.

  Height gentle_top() const { return top - steep_height; }

  // The ground's height in voxels, at that offset from the column's middle.
  double HeightAt(const PlanPoint& offset) const {
    const double below = depth * 0.5 - rise[0] * offset.x - rise[1] * offset.y;
    return (top - std::clamp<double>(below, 0, depth)) * (1.0 / kPerVoxel);
  }
};

// A Walker's size and climbing limits, converted to the grid's units.
struct Gait {
  Gait(const Walker& walker, double voxel_size)
      : radius(walker.radius / voxel_size),
        height(HeightAbove(walker.height / voxel_size)),
        // A step is measured between two rounded heights.
        step(HeightAbove(walker.step / voxel_size) + 2),
        upness(UpnessOf(walker.max_slope)),
        bevel(BevelOf(walker.step / voxel_size, upness)) {}

  // How many columns the radius reaches beyond the walker's own.
  int reach() const { return static_cast<int>(std::ceil(radius - kRounding)); }

  // Whether the walker can move between two cells of neighbouring columns. A
  // cell is joined to at most one cell of each such column.
  bool Joins(const FloorCell& a, const FloorCell& b) const {
    const FloorCell& higher = a.top > b.top ? a : b;
    const Height climb = std::abs(a.top - b.top);
    const Height gentle_climb = std::abs(a.gentle_top() - b.gentle_top());
    return std::max(climb, gentle_climb) - higher.depth <= step &&
           climb < height &&
           std::min(a.ceiling, b.ceiling) - higher.top >= height;
  }

  // The cell of a neighbouring column that `cell` is joined to, or null.
  const FloorCell* JoinedAmong(const FloorCell& cell,
                               std::span<const FloorCell> column) const {
    for (const FloorCell& other : column) {
      if (Joins(cell, other)) return &other;
    }
    return nullptr;
  }

  double radius;  // In voxels.
  Height height;
  Height step;
  double upness;  // See UpnessOf().
  int bevel;  // The most columns in a row that the steep face of a step covers.

 private:
  // The face may lie across the columns' diagonal.
  static int BevelOf(double step, double upness) {
    const double run = step * upness / std::sqrt(1 - upness * upness);
    return static_cast<int>(
        std::ceil(std::numbers::sqrt2 * std::min({run, 2 * step, 16.0})));
  }
};

// The cells of a rectangle of columns, each column's from the top down.
struct CellGrid {
  static constexpr uint32_t kNone = ~uint32_t{0};

  // The index of the cell that is joined on each side, or kNone.
  using Neighbours = std::array<uint32_t, kSides>;

  // Calls add(column, cells) for each column, to append that column's cells.
  template <typename Add>
  static CellGrid Build(const Rect& rect, Add add) {
    CellGrid grid{rect};
    rect.ForEach([&](const Column& column) {
      add(column, grid.cells);
      grid.starts.push_back(static_cast<uint32_t>(grid.cells.size()));
    });
    grid.starts.shrink_to_fit();
    grid.cells.shrink_to_fit();
    return grid;
  }

  // Calls visit(column, cell), in the order of `cells`.
  template <typename Visit>
  void ForEachCell(Visit visit) const {
    rect.ForEach([&](const Column& column) {
      for (const FloorCell& cell : At(column)) visit(column, cell);
    });
  }

  std::span<const FloorCell> At(const Column& column) const {
    const size_t index = rect.IndexOf(column);
    return {cells.data() + starts[index], cells.data() + starts[index + 1]};
  }
  uint32_t IndexOf(const FloorCell& cell) const {
    return static_cast<uint32_t>(&cell - cells.data());
  }

  // The neighbours of every cell, by its index.
  std::vector<Neighbours> Join(const Gait& gait) const {
    std::vector<Neighbours> joined(cells.size(), {kNone, kNone, kNone, kNone});
    ForEachCell([&](const Column& column, const FloorCell& cell) {
      for (size_t side = 0; side < 2; ++side) {
        if (!rect.Contains(column + StepTo(side))) continue;
        if (const FloorCell* other =
                gait.JoinedAmong(cell, At(column + StepTo(side)))) {
          joined[IndexOf(cell)][side] = IndexOf(*other);
          joined[IndexOf(*other)][side + 2] = IndexOf(cell);
        }
      }
    });
    return joined;
  }

  Rect rect;
  std::vector<uint32_t> starts = {0};  // Each column's first index in `cells`.
  std::vector<FloorCell> cells{};
};

}  // namespace airlane
