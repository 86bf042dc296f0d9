// A shape placed in the world. Levels, obstacles, bodies and zones all use it.
//
//   absl::StatusOr<Solid> crate =
//       Solid::Create(Cuboid{.size = {2, 1, 2}}, {.position = {0, 5, 0}});
#pragma once

#include <glm/mat3x3.hpp>
#include <memory>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "engine/geometry/shape.h"
#include "engine/geometry/triangle.h"

namespace airlane {

class PreparedShape;
class Probe;
using PreparedShapePtr = std::shared_ptr<const PreparedShape>;

// Always holds a valid shape and pose. Immutable, so any thread may query it.
// Copies share the shape. Points and lengths are in world space.
class Solid {
 public:
  // Fails with INVALID_ARGUMENT if the shape or the pose is invalid, or if the
  // shape is a ShapeName.
  static absl::StatusOr<Solid> Create(const Shape& shape, const Pose& pose);

  // Makes another instance of an existing solid's form(), without copying it.
  static absl::StatusOr<Solid> Place(PreparedShapePtr form, const Pose& pose);

  const PreparedShapePtr& form() const { return form_; }
  const Shape& shape() const;
  const Pose& pose() const { return pose_; }
  const Aabb& bounds() const { return bounds_; }

  // The shape is at least this thick everywhere. Zero for hulls and meshes.
  double thickness() const;

  // These three are for convex shapes only, which means all but meshes. A point
  // inside is its own closest point. Depth() is how far inside a point is, or
  // 0. Clip() returns the part of a segment that is inside.
  Vec3 ClosestPoint(const Vec3& point) const;
  double Depth(const Vec3& point) const;
  Interval Clip(const Vec3& from, const Vec3& to) const;

  // Whether the segment goes into a convex shape from outside or from its
  // surface, or passes through a triangle of a mesh.
  bool IsEnteredBy(const Vec3& from, const Vec3& to) const;

  // Whether the segment comes within `distance` of the shape.
  bool IsNear(const Vec3& from, const Vec3& to, double distance) const;

  // Meshes only. Whether `test` returns true for any triangle. The candidates
  // are all triangles that touch `box`, and perhaps a few more.
  bool AnyTriangleIn(const Aabb& box,
                     absl::FunctionRef<bool(const Triangle&)> test) const;

  // A sphere or a capsule, as all points within `radius` of a segment.
  struct Round {
    Vec3 from;
    Vec3 to;
    double radius;
  };
  std::optional<Round> AsRound() const;  // Empty for other shapes.

  // Boxes and hulls only. The triangles may have either winding.
  std::vector<Triangle> Faces() const;

  // Runs the probe against this solid, and returns whether its score improved.
  bool Examine(Probe& probe) const;

  // An upper bound on how far any point of this solid is from `other`, which
  // must have the same shape.
  double DriftFrom(const Solid& other) const;

 private:
  Solid(PreparedShapePtr form, const Pose& pose);

  Vec3 ToLocal(const Vec3& point) const {
    return (point - pose_.position) * axes_;
  }

  Aabb ToWorld(const Aabb& box) const;
  Triangle ToWorld(Triangle triangle) const;

  PreparedShapePtr form_;
  Pose pose_;
  glm::dmat3 axes_;
  Aabb bounds_;
};

}  // namespace airlane
