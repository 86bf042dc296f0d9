// The triangles that levels are made of, in world units.
//
//   level.triangles.push_back({{Vec3(0, 0, 0), Vec3(0, 0, 9), Vec3(9, 0, 0)}});
//
// These are plain values, safe to copy to any thread.
#pragma once

#include <array>

#include "engine/geometry/vec.h"

namespace airlane {

// A wall of no thickness, which blocks from both sides. It may be degenerate.
// Seen from its front, the corners run anticlockwise.
struct Triangle {
  std::array<Vec3, 3> corners;

  Aabb bounds() const {
    return {glm::min(corners[0], glm::min(corners[1], corners[2])),
            glm::max(corners[0], glm::max(corners[1], corners[2]))};
  }
  double SurfaceArea() const;
  bool operator==(const Triangle&) const = default;
};

// A run of consecutive triangles in a list, such as one object of a level.
struct TriangleRange {
  size_t first = 0;
  size_t count = 0;
};

// A triangle with its normals precomputed, for repeated queries.
class Facet {
 public:
  explicit Facet(const Triangle& triangle);

  const Triangle& triangle() const { return triangle_; }
  Aabb bounds() const { return triangle_.bounds(); }
  static double thickness() { return 0; }
  Vec3 ClosestPoint(const Vec3& point) const;

  // Signed distance from the plane, positive in front. Always zero for a
  // degenerate triangle.
  double Height(const Vec3& point) const {
    return glm::dot(point - triangle_.corners[0], normal_);
  }

  // Whether the point is within `skin` of the triangle.
  bool Holds(const Vec3& point, double skin) const {
    return glm::distance(point, ClosestPoint(point)) <= skin;
  }

  // Whether the segment passes through the plane within `skin` of the triangle.
  bool IsCrossedBy(const Vec3& from, const Vec3& to, double skin) const {
    const double start = Height(from);
    const double end = Height(to);
    return (start < 0) != (end < 0) &&
           Holds(from + (to - from) * (start / (start - end)), skin);
  }

 private:
  Triangle triangle_;
  Vec3 normal_{0};
  std::array<Vec3, 3> inward_{};  // Each edge's inward normal, in the plane.
};

}  // namespace airlane
