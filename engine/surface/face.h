// Rasterizes a triangle into columns.
#pragma once

#include <array>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "engine/geometry/triangle.h"
#include "engine/octree/grid.h"
#include "engine/surface/plan.h"

namespace airlane {

inline constexpr unsigned kAllCorners = 15;

// Returns a bit for each corner of the column that passes `test`. The corners
// are tested slightly inside the column.
template <typename Test>
uint8_t CornersWhere(const Column& column, Test test) {
  constexpr double kHair = 4 * kRounding;
  unsigned bits = 0;
  for (unsigned i = 0; i < 4; ++i) {
    const PlanPoint offset((i & 1) == 0 ? kHair : 1 - kHair,
                           (i & 2) == 0 ? kHair : 1 - kHair);
    if (test(PlanPoint(column) + offset)) bits |= 1U << i;
  }
  return static_cast<uint8_t>(bits);
}

// A triangle as seen from above, ready to be cut into columns. In voxels.
class Face {
 public:
  // The piece of the triangle in one column, and its range of heights.
  struct Part {
    Column column;
    double low;
    double top;
    uint8_t corners;  // A bit for each corner of the column that it covers.
  };

  Face(const Grid& grid, const Axes& axes, const Triangle& triangle);

  // From 0 for a wall to 1 for a floor, whichever way it faces.
  double upness() const { return upness_; }

  // The height gained per voxel along each axis of the plan. Zero for a wall.
  const PlanPoint& rise() const { return rise_; }

  // The diameter of the largest circle within its outline in the plan.
  double breadth() const { return breadth_; }

  // Each column counts as larger by `margin` on every side.
  void ForEachPart(const Rect& window, double margin,
                   absl::FunctionRef<void(const Part&)> visit) const;

 private:
  bool Covers(const PlanPoint& point) const;

  // The plan's two coordinates and then the height, anticlockwise in the plan.
  std::array<Vec3, 3> corners_{};
  double upness_ = 0;
  double breadth_ = 0;
  PlanPoint rise_{0};
};

}  // namespace airlane
