#include "engine/surface/face.h"

#include <utility>

namespace airlane {
namespace {

// A face with less upness than this counts as a wall, and gets no slope.
constexpr double kLeastUpness = 0.01;

// A convex polygon. Each cut adds at most one corner, unless rounding errs.
struct Polygon {
  // Clips it to the side of `line` that `way`, which is 1 or -1, points to.
  Polygon Beyond(int axis, double line, double way) const {
    Polygon part;
    for (size_t i = 0, before = size - 1; i < size; before = i++) {
      const double from = (corners[before][axis] - line) * way;
      const double to = (corners[i][axis] - line) * way;
      if (from * to < 0) {
        part.Add(corners[before] +
                 (corners[i] - corners[before]) * (from / (from - to)));
      }
      if (to >= 0) part.Add(corners[i]);
    }
    return part;
  }

  Polygon Within(int axis, int column, double margin) const {
    return Beyond(axis, column - margin, 1)
        .Beyond(axis, column + 1 + margin, -1);
  }

  void Add(const Vec3& corner) {
    if (size < corners.size()) corners[size++] = corner;
  }

  Aabb bounds() const {
    Aabb box;
    for (size_t i = 0; i < size; ++i) box.Include({corners[i], corners[i]});
    return box;
  }

  std::array<Vec3, 10> corners;
  size_t size = 0;
};

Rect ColumnsNear(const Rect& window, const Aabb& box, double margin) {
  return window.Touching(PlanPoint(box.lo) - margin,
                         PlanPoint(box.hi) + margin);
}

}  // namespace

Face::Face(const Grid& grid, const Axes& axes, const Triangle& triangle) {
  for (size_t i = 0; i < 3; ++i) {
    const GridPoint corner = grid.ToGrid(triangle.corners[i]);
    corners_[i] = Vec3(axes.Flat(corner), corner[axes.up()]);
  }
  auto& [a, b, c] = corners_;
  const Vec3 normal = glm::cross(b - a, c - a);
  if (normal.z < 0) std::swap(b, c);
  upness_ = std::abs(UnitOrZero(normal).z);
  if (upness_ < kLeastUpness) return;
  rise_ = PlanPoint(normal) / -normal.z;
  breadth_ = 2 * std::abs(normal.z) /
             (glm::length(PlanPoint(b - a)) + glm::length(PlanPoint(c - b)) +
              glm::length(PlanPoint(a - c)));
}

// Forgives rounding, so that a point on an edge is covered from both sides.
bool Face::Covers(const PlanPoint& point) const {
  for (size_t i = 0, before = 2; i < 3; before = i++) {
    const PlanPoint edge(corners_[i] - corners_[before]);
    const PlanPoint offset = point - PlanPoint(corners_[before]);
    if (edge.x * offset.y - edge.y * offset.x <
        -1e-6 * (std::abs(edge.x) + std::abs(edge.y))) {
      return false;
    }
  }
  return true;
}

void Face::ForEachPart(const Rect& window, double margin,
                       absl::FunctionRef<void(const Part&)> visit) const {
  Polygon whole;
  for (const Vec3& corner : corners_) whole.Add(corner);
  const double swing =
      (std::abs(rise_.x) + std::abs(rise_.y)) * (0.5 + std::max(0.0, margin));
  const Rect rows = ColumnsNear(window, whole.bounds(), margin);
  for (int y = rows.lo.y; y < rows.hi.y && !rows.empty(); ++y) {
    const Polygon row = whole.Within(1, y, margin);
    if (row.size == 0) continue;
    const Rect columns = ColumnsNear(window, row.bounds(), margin);
    for (Column column(columns.lo.x, y); column.x < columns.hi.x; ++column.x) {
      const uint8_t corners = CornersWhere(column, [this](const PlanPoint& at) {
        return breadth_ > 0 && Covers(at);
      });
      if (corners == kAllCorners) {
        const double middle =
            corners_[0].z +
            glm::dot(rise_, PlanPoint(column) + 0.5 - PlanPoint(corners_[0]));
        visit({column, middle - swing, middle + swing, corners});
      } else if (const Aabb part = row.Within(0, column.x, margin).bounds();
                 !part.empty()) {
        visit({column, part.lo.z, part.hi.z, corners});
      }
    }
  }
}

}  // namespace airlane
