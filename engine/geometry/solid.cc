#include "engine/geometry/solid.h"

#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <utility>

#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "engine/geometry/prepared_shape.h"
#include "engine/geometry/probe.h"

namespace airlane {
namespace {

glm::dquat ToQuaternion(const Rotation& rotation) {
  return {rotation.w, rotation.x, rotation.y, rotation.z};
}

// The bounds of a box with these half sides, rotated and moved to `center`.
Aabb RotatedBounds(const Vec3& half, const glm::dmat3& turn,
                   const Vec3& center) {
  const Vec3 reach = glm::abs(turn[0]) * half.x + glm::abs(turn[1]) * half.y +
                     glm::abs(turn[2]) * half.z;
  return {center - reach, center + reach};
}

}  // namespace

absl::StatusOr<Solid> Solid::Create(const Shape& shape, const Pose& pose) {
  AIRLANE_ASSIGN_OR_RETURN(PreparedShapePtr form, PreparedShape::Create(shape));
  return Place(std::move(form), pose);
}

absl::StatusOr<Solid> Solid::Place(PreparedShapePtr form, const Pose& pose) {
  AIRLANE_RETURN_IF_ERROR(CheckPoint("position", pose.position));
  const glm::dquat rotation = ToQuaternion(pose.rotation);
  if (!std::isnormal(glm::dot(rotation, rotation))) {
    return absl::InvalidArgumentError(
        "rotation must be a finite quaternion that is not zero");
  }
  return Solid(std::move(form), pose);
}

Solid::Solid(PreparedShapePtr form, const Pose& pose)
    : form_(std::move(form)),
      pose_(pose),
      axes_(std::holds_alternative<Sphere>(shape())
                ? glm::dmat3(1)
                : glm::mat3_cast(glm::normalize(ToQuaternion(pose.rotation)))),
      bounds_(ToWorld(form_->bounds())) {}

const Shape& Solid::shape() const { return form_->shape(); }
double Solid::thickness() const { return form_->thickness(); }

double Solid::Depth(const Vec3& point) const {
  return form_->Depth(ToLocal(point));
}

Interval Solid::Clip(const Vec3& from, const Vec3& to) const {
  return form_->Clip(ToLocal(from), ToLocal(to));
}

Aabb Solid::ToWorld(const Aabb& box) const {
  return RotatedBounds(box.size() * 0.5, axes_,
                       pose_.position + axes_ * box.center());
}

Triangle Solid::ToWorld(Triangle triangle) const {
  for (Vec3& corner : triangle.corners) {
    corner = pose_.position + axes_ * corner;
  }
  return triangle;
}

Vec3 Solid::ClosestPoint(const Vec3& point) const {
  const Vec3 local = ToLocal(point);
  return point - axes_ * (local - form_->ClosestPoint(local));
}

bool Solid::IsEnteredBy(const Vec3& from, const Vec3& to) const {
  return form_->IsEnteredBy(ToLocal(from), ToLocal(to));
}

bool Solid::IsNear(const Vec3& from, const Vec3& to, double distance) const {
  return bounds_.Grown(distance).IsCrossedBy(from, to) &&
         form_->IsNear(ToLocal(from), ToLocal(to), distance);
}

bool Solid::AnyTriangleIn(const Aabb& box,
                          absl::FunctionRef<bool(const Triangle&)> test) const {
  return form_->AnyTriangleIn(
      RotatedBounds(box.size() * 0.5, glm::transpose(axes_),
                    ToLocal(box.center())),
      [&](const Triangle& triangle) { return test(ToWorld(triangle)); });
}

std::optional<Solid::Round> Solid::AsRound() const {
  if (const auto* sphere = std::get_if<Sphere>(&shape())) {
    return Round{pose_.position, pose_.position, sphere->radius};
  }
  if (const auto* capsule = std::get_if<Capsule>(&shape())) {
    const Vec3 half = axes_[1] * (capsule->length / 2);
    return Round{pose_.position - half, pose_.position + half, capsule->radius};
  }
  return std::nullopt;
}

std::vector<Triangle> Solid::Faces() const {
  std::vector<Triangle> faces = form_->Faces();
  for (Triangle& face : faces) face = ToWorld(face);
  return faces;
}

bool Solid::Examine(Probe& probe) const {
  struct LocalSpaceQuery {
    double Bound(const Aabb& box) const {
      return probe.Bound(solid.ToWorld(box));
    }
    double score() const { return probe.score(); }

    const Solid& solid;
    const Probe& probe;
  };
  const double before = probe.score();
  if (probe.Bound(bounds_) >= before) return false;
  if (form_->is_convex()) {
    probe.Try([this](const Vec3& point) { return ClosestPoint(point); },
              bounds_);
  } else {
    form_->Descend(LocalSpaceQuery{*this, probe},
                   [&](const Triangle& triangle) {
                     probe.TryTriangle(ToWorld(triangle));
                   });
  }
  return probe.score() < before;
}

// A rotation by θ moves a point by at most 2 sin(θ/2) times its distance from
// the origin. The Frobenius norm of the change in the axes is 2√2 sin(θ/2).
double Solid::DriftFrom(const Solid& other) const {
  const glm::dmat3 turn = axes_ - other.axes_;
  return glm::distance(pose_.position, other.pose_.position) +
         form_->swing() *
             std::sqrt((LengthSquared(turn[0]) + LengthSquared(turn[1]) +
                        LengthSquared(turn[2])) /
                       2);
}

}  // namespace airlane
