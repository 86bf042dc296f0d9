// Where a walker may stand: a column's free space above solid ground.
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

// These round up and down, past what is only noise.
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
  Height top = 0;  // Of the highest ground in the column.
  Height ceiling = kSky;

  // The ground falls this far below `top` within the column, and rises by that
  // much for each voxel along the plan's axes.
  int16_t depth = 0;
  std::array<int16_t, 2> rise{};

  // How far `top` is above the gentle ground, where it is on something steep.
  uint16_t heap : 15 = 0;

  bool whole : 1 = false;  // Whether there is ground at all four corners.
  uint32_t slab = 0;       // Its index in the tile.

  Height gentle_top() const { return top - heap; }

  // In voxels, at that offset from the middle of the column.
  double HeightAt(const PlanPoint& offset) const {
    const double below = depth * 0.5 - rise[0] * offset.x - rise[1] * offset.y;
    return (top - std::clamp<double>(below, 0, depth)) * (1.0 / kPerVoxel);
  }
};

// A walker, in the grid's measures.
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

  // Whether it can go between the cells of two neighbouring columns. A cell is
  // joined to at most one of each.
  bool Joins(const FloorCell& a, const FloorCell& b) const {
    const FloorCell& higher = a.top > b.top ? a : b;
    const Height climb = std::abs(a.top - b.top);
    const Height gentle_climb = std::abs(a.gentle_top() - b.gentle_top());
    return std::max(climb, gentle_climb) - higher.depth <= step &&
           climb < height &&
           std::min(a.ceiling, b.ceiling) - higher.top >= height;
  }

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
  double upness;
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

  // Call it after adding the cells of each column, in Rect::ForEach() order.
  void EndColumn() { starts.push_back(static_cast<uint32_t>(cells.size())); }

  std::span<const FloorCell> At(const Column& column) const {
    const size_t index = rect.IndexOf(column);
    return {cells.data() + starts[index], cells.data() + starts[index + 1]};
  }
  uint32_t IndexOf(const FloorCell& cell) const {
    return static_cast<uint32_t>(&cell - cells.data());
  }

  std::vector<Neighbours> Join(const Gait& gait) const {
    std::vector<Neighbours> joined(cells.size(), {kNone, kNone, kNone, kNone});
    rect.ForEach([&](const Column& column) {
      for (const FloorCell& cell : At(column)) {
        for (size_t side = 0; side < 2; ++side) {
          if (!rect.Contains(column + StepTo(side))) continue;
          if (const FloorCell* other =
                  gait.JoinedAmong(cell, At(column + StepTo(side)))) {
            joined[IndexOf(cell)][side] = IndexOf(*other);
            joined[IndexOf(*other)][side + 2] = IndexOf(cell);
          }
        }
      }
    });
    return joined;
  }

  Rect rect;
  std::vector<uint32_t> starts = {0};
  std::vector<FloorCell> cells{};
};

}  // namespace airlane
