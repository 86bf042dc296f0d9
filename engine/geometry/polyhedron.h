// Cuts convex shapes out of flat faces, which is how holes remove geometry.
#pragma once

#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "engine/geometry/solid.h"

namespace airlane {

// A flat, convex polygon. Seen from its front, the corners run anticlockwise.
struct Polygon {
  static Polygon Of(const Triangle& triangle);

  Aabb bounds() const;
  Polygon Reversed() const;
  void ForEachTriangle(absl::FunctionRef<void(const Triangle&)> visit) const;

  absl::InlinedVector<Vec3, 6> corners;
  Vec3 normal{0};  // Zero if it has no area.
};

// A convex solid as its faces, which face outward. Immutable.
class Polyhedron {
 public:
  // A sphere or a capsule has no faces of its own. It gets some that lie just
  // inside it, or just outside, to within about `tolerance`.
  enum class Fit { kInside, kOutside };

  // The solid must be convex.
  Polyhedron(const Solid& solid, Fit fit, double tolerance);

  const std::vector<Polygon>& faces() const { return faces_; }
  const Aabb& bounds() const { return bounds_; }

  // Whether the point is at least `depth` inside.
  bool Holds(const Vec3& point, double depth) const;

  // Visits the pieces of the polygon that are left once this solid is taken
  // away. A polygon within `skin` of a face goes too if it faces the same way,
  // since what lies behind it has gone. So a hole that exactly fits a wall
  // removes the wall's faces, and leaves the floor that it stands on.
  void Subtract(const Polygon& polygon, double skin,
                absl::FunctionRef<void(const Polygon&)> visit) const;

  // The piece of the polygon that is inside, and not on a face. It may have no
  // corners.
  Polygon Intersect(Polygon polygon, double skin) const;

 private:
  void AddFlat(const std::vector<Triangle>& triangles);
  void AddRound(const Solid::Round& round, Fit fit, double tolerance);
  void AddFace(Polygon face, const Vec3& inside);

  std::vector<Polygon> faces_;
  Aabb bounds_;

  // Spheres round the centre of the bounds, which spare most points of a round
  // one the test of every face.
  double inner_radius_ = kInfinity;
  double outer_radius_ = 0;
};

}  // namespace airlane
