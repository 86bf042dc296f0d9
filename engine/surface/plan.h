// The plan is the grid as seen from above, in two dimensions. A column is a
// stack of voxels along the up axis.
#pragma once

#include <cstddef>
#include <glm/vec2.hpp>

#include "engine/geometry/units.h"
#include "engine/octree/voxel.h"

namespace airlane {

using Column = glm::ivec2;
using PlanPoint = glm::dvec2;  // In voxels.

inline Column ColumnAt(const PlanPoint& point) {
  return Column(glm::floor(point));
}

// The four ways out of a column. Side s lies along axis s % 2.
inline constexpr size_t kSides = 4;
inline Column StepTo(size_t side) {
  const int way = side < 2 ? 1 : -1;
  return side % 2 == 0 ? Column(way, 0) : Column(0, way);
}

// The columns from `lo` up to, but not including, `hi`.
struct Rect {
  Column lo{0};
  Column hi{0};

  bool empty() const { return hi.x <= lo.x || hi.y <= lo.y; }
  size_t area() const {
    return empty() ? 0
                   : static_cast<size_t>(hi.x - lo.x) *
                         static_cast<size_t>(hi.y - lo.y);
  }
  bool Contains(const Column& column) const {
    return column.x >= lo.x && column.x < hi.x && column.y >= lo.y &&
           column.y < hi.y;
  }
  Rect Clipped(const Rect& to) const {
    return {glm::max(lo, to.lo), glm::min(hi, to.hi)};
  }
  Rect Grown(int by) const { return {lo - by, hi + by}; }

  // Its outermost row of columns on that side.
  Rect Edge(size_t side) const {
    Rect row = *this;
    const int axis = static_cast<int>(side % 2);
    row.lo[axis] = side < 2 ? hi[axis] - 1 : lo[axis];
    row.hi[axis] = row.lo[axis] + 1;
    return row;
  }

  // In the order of ForEach().
  size_t IndexOf(const Column& column) const {
    const int index = (column.y - lo.y) * (hi.x - lo.x) + column.x - lo.x;
    return static_cast<size_t>(index);
  }

  // The nearest place to `point` for a waypoint.
  PlanPoint NearestInside(const PlanPoint& point) const {
    return glm::clamp(point, PlanPoint(lo) + kInset, PlanPoint(hi) - kInset);
  }

  // Its columns that the box between two points touches.
  Rect Touching(const PlanPoint& low, const PlanPoint& high) const {
    const auto clamp = [this](const PlanPoint& point) {
      return Column(glm::clamp(point, PlanPoint(lo), PlanPoint(hi)));
    };
    return {clamp(glm::floor(low)), clamp(glm::floor(high) + 1.0)};
  }

  template <typename Visit>
  void ForEach(Visit visit) const {
    for (int y = lo.y; y < hi.y; ++y) {
      for (int x = lo.x; x < hi.x; ++x) visit(Column(x, y));
    }
  }
};

// Converts between the grid and the plan.
class Axes {
 public:
  explicit Axes(UpAxis up) : up_(up == UpAxis::kZ ? 2 : 1) {}

  int up() const { return up_; }

  PlanPoint Flat(const GridPoint& point) const {
    return {point.x, point[3 - up_]};
  }
  Rect Flat(const VoxelBox& box) const {
    return {{box.lo.x, box.lo[3 - up_]}, {box.hi.x, box.hi[3 - up_]}};
  }

  GridPoint Raise(const PlanPoint& point, double height) const {
    return up_ == 1 ? GridPoint(point.x, height, point.y)
                    : GridPoint(point.x, point.y, height);
  }
  VoxelBox Raise(const Rect& rect, int bottom, int top) const {
    return {Voxel(Raise(PlanPoint(rect.lo), bottom)),
            Voxel(Raise(PlanPoint(rect.hi), top))};
  }

 private:
  int up_;
};

}  // namespace airlane
