#include "engine/bake/level_index.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace airlane {
namespace {

// Where the vertical line through `point` crosses the triangle. Two triangles
// compute the same weight for an edge that they share, so no line slips between
// them.
std::optional<Sheet> SheetOf(const Triangle& triangle, const Vec3& point,
                             int up) {
  const Vec3 a = triangle.corners[0] - point;
  const Vec3 b = triangle.corners[1] - point;
  const Vec3 c = triangle.corners[2] - point;
  const Vec3 weights(glm::cross(b, c)[up], glm::cross(c, a)[up],
                     glm::cross(a, b)[up]);
  const double sum = weights.x + weights.y + weights.z;
  if (sum == 0 || (MinComponent(weights) < 0 && MaxComponent(weights) > 0)) {
    return std::nullopt;
  }
  const double rise = glm::dot(weights, Vec3(a[up], b[up], c[up])) / sum;
  return Sheet{point[up] + rise, sum > 0, sum < 0,
               std::abs(sum) / (2 * triangle.SurfaceArea())};
}

Sheets Merged(Sheets sheets, double triangle_error) {
  std::ranges::sort(sheets, {}, &Sheet::height);
  Sheets merged;
  for (const Sheet& sheet : sheets) {
    const double rounding =
        2 * triangle_error + 1e-6 * (1 + std::abs(sheet.height));
    if (merged.empty() || sheet.height - merged.back().height > rounding) {
      merged.push_back(sheet);
      continue;
    }
    Sheet& same = merged.back();
    same = {sheet.height, same.faces_up || sheet.faces_up,
            same.faces_down || sheet.faces_down,
            std::max(same.upness, sheet.upness)};
  }
  return merged;
}

}  // namespace

LevelIndex::LevelIndex(const Level& level)
    : triangles(level.triangles.size(),
                [&](size_t i) { return level.triangles[i].bounds(); }),
      solids(level.solids.size(),
             [&](size_t i) { return level.solids[i].bounds(); }) {}

Sheets PlumbLine::SheetsAt(const Vec3& point, double lowest, double highest,
                           std::span<const Solid* const> others) const {
  Aabb line{point, point};
  line.lo[up_] = lowest;
  line.hi[up_] = highest;
  Sheets sheets;
  const auto add = [&](const std::optional<Sheet>& sheet) {
    if (sheet && sheet->height >= lowest && sheet->height <= highest) {
      sheets.push_back(*sheet);
    }
    return false;
  };
  const auto add_triangle = [&](const Triangle& triangle) {
    return add(SheetOf(triangle, point, up_));
  };
  const auto add_solid = [&](const Solid& solid) {
    const Aabb& bounds = solid.bounds();
    if (!bounds.Touches(line)) return false;
    Aabb through = line;
    through.lo[up_] = bounds.lo[up_] - 1;
    through.hi[up_] = bounds.hi[up_] + 1;
    if (!solid.form()->is_convex()) {
      return solid.AnyTriangleIn(through, add_triangle);
    }
    const Interval inside = solid.Clip(through.lo, through.hi);
    if (inside.empty()) return false;
    const auto at = [&](double share) {
      return std::lerp(through.lo[up_], through.hi[up_], share);
    };
    add(Sheet{.height = at(inside.enter), .faces_down = true});
    return add(Sheet{.height = at(inside.leave), .faces_up = true});
  };
  if (altered_ != nullptr) {
    altered_->ForEachIn(line, {add_triangle, add_solid, [](const Aabb&) {}});
  } else {
    index_.triangles.AnyIn(
        line, [&](size_t i) { return add_triangle(level_.triangles[i]); });
    index_.solids.AnyIn(line,
                        [&](size_t i) { return add_solid(level_.solids[i]); });
  }
  for (const Solid* solid : others) add_solid(*solid);
  return Merged(std::move(sheets), level_.triangle_error);
}

}  // namespace airlane
