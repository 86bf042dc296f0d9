// Finds the triangles and shapes of a level by where they are.
#pragma once

#include <span>

#include "absl/container/inlined_vector.h"
#include "engine/bake/geometry.h"
#include "engine/bake/level.h"
#include "engine/geometry/bounds_index.h"
#include "engine/geometry/prepared_shape.h"
#include "engine/geometry/probe.h"

namespace airlane {

// Immutable, so any thread may query it.
struct LevelIndex {
  explicit LevelIndex(const Level& level);

  size_t MemoryBytes() const {
    return triangles.MemoryBytes() + solids.MemoryBytes();
  }

  BoundsIndex triangles;
  BoundsIndex solids;
};

// A place where a vertical line crosses a surface. Coincident surfaces, such as
// the ground and the bottom of a crate, are one sheet that faces both ways.
struct Sheet {
  double height = 0;
  bool faces_up = false;
  bool faces_down = false;
  double upness = 1;  // The cosine of its slope.
};
using Sheets = absl::InlinedVector<Sheet, 8>;

// The upward component of the triangle's unit normal: 1 for a floor, 0 for a
// wall and -1 for a ceiling.
inline double UpnessOf(const Triangle& triangle, int up) {
  const auto& [a, b, c] = triangle.corners;
  return UnitOrZero(glm::cross(b - a, c - a))[up];
}

// Casts vertical lines through a level's triangles and solids. It ignores voxel
// cells. The constructor's arguments must outlive it.
class PlumbLine {
 public:
  PlumbLine(const Level& level, const LevelIndex& index,
            const Geometry* altered = nullptr)
      : level_(level),
        index_(index),
        altered_(altered),
        up_(level.up == UpAxis::kZ ? 2 : 1) {}

  const Level& level() const { return level_; }
  int up() const { return up_; }  // The axis: 1 for y, and 2 for z.

  // The sheets on the vertical line through `point`, between two heights, the
  // lowest first. It also tests `others`, such as a world's obstacles.
  Sheets SheetsAt(const Vec3& point, double lowest, double highest,
                  std::span<const Solid* const> others = {}) const;

 private:
  const Level& level_;
  const LevelIndex& index_;
  const Geometry*
      altered_;  // If it is not null, it takes the place of the level's pieces.
  int up_;
};

}  // namespace airlane
