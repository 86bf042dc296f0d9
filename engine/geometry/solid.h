// Shapes in place. One type serves baked levels, obstacles, bodies and zones.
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

class Form;
class Probe;
using FormPtr = std::shared_ptr<const Form>;

// A valid shape at a valid pose. Immutable. Its queries are those of Form, in
// world space.
class Solid {
 public:
  static absl::StatusOr<Solid> Create(const Shape& shape, const Pose& pose);
  static absl::StatusOr<Solid> Place(FormPtr form, const Pose& pose);

  const FormPtr& form() const { return form_; }
  const Shape& shape() const;
  const Pose& pose() const { return pose_; }
  const Aabb& bounds() const { return bounds_; }
  double thickness() const;

  Vec3 ClosestPoint(const Vec3& point) const;
  double Depth(const Vec3& point) const;
  Interval Clip(const Vec3& from, const Vec3& to) const;
  bool IsEnteredBy(const Vec3& from, const Vec3& to) const;
  bool IsNear(const Vec3& from, const Vec3& to, double distance) const;
  bool AnyTriangleIn(const Aabb& box,
                     absl::FunctionRef<bool(const Triangle&)> test) const;

  // A sphere or a capsule is all that is within a radius of a line.
  struct Round {
    Vec3 from;
    Vec3 to;
    double radius;
  };
  std::optional<Round> AsRound() const;

  // Of a box or a hull only.
  std::vector<Triangle> Faces() const;

  // Shows the probe its pieces, and returns whether it kept one.
  bool Examine(Probe& probe) const;

  // Every point of this solid is within that distance of `other`, which must
  // have the same shape.
  double DriftFrom(const Solid& other) const;

 private:
  Solid(FormPtr form, const Pose& pose);

  Vec3 ToLocal(const Vec3& point) const {
    return (point - pose_.position) * axes_;
  }

  Aabb ToWorld(const Aabb& box) const;
  Triangle ToWorld(Triangle triangle) const;

  FormPtr form_;
  Pose pose_;
  glm::dmat3 axes_;
  Aabb bounds_;
};

}  // namespace airlane
