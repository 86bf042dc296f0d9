#include "engine/geometry/solid.h"

#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numbers>

#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

glm::dquat ToQuaternion(const Rotation& rotation) {
  return {rotation.w, rotation.x, rotation.y, rotation.z};
}

absl::Status CheckShape(const Shape& shape) {
  if (const auto* sphere = std::get_if<Sphere>(&shape)) {
    return CheckPositive("sphere radius", sphere->radius);
  }
  const Vec3& size = std::get<Cuboid>(shape).size;
  AIRLANE_RETURN_IF_ERROR(CheckPoint("box size", size));
  return CheckPositive("box size", MinComponent(size));
}

}  // namespace

absl::StatusOr<Solid> Solid::Create(const Shape& shape, const Pose& pose) {
  AIRLANE_RETURN_IF_ERROR(CheckShape(shape));
  AIRLANE_RETURN_IF_ERROR(CheckPoint("position", pose.position));
  const glm::dquat rotation = ToQuaternion(pose.rotation);
  if (!std::isnormal(glm::dot(rotation, rotation))) {
    return absl::InvalidArgumentError(
        "rotation must be a finite quaternion that is not zero");
  }
  return Solid(shape, pose);
}

Solid::Solid(const Shape& shape, const Pose& pose)
    : shape_(shape), pose_(pose) {
  const glm::dmat3 matrix =
      glm::mat3_cast(glm::normalize(ToQuaternion(pose.rotation)));
  axes_ = {matrix[0], matrix[1], matrix[2]};
  Vec3 reach;
  if (const auto* sphere = std::get_if<Sphere>(&shape)) {
    reach = Vec3(sphere->radius);
    thickness_ = 2 * sphere->radius;
  } else {
    const Vec3 half = std::get<Cuboid>(shape).size * 0.5;
    thickness_ = 2 * MinComponent(half);
    reach = glm::abs(axes_[0]) * half.x + glm::abs(axes_[1]) * half.y +
            glm::abs(axes_[2]) * half.z;
  }
  bounds_ = {pose.position - reach, pose.position + reach};
}

double Solid::SurfaceArea() const {
  if (const auto* sphere = std::get_if<Sphere>(&shape_)) {
    return 4 * std::numbers::pi * sphere->radius * sphere->radius;
  }
  const Vec3& size = std::get<Cuboid>(shape_).size;
  return 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
}

Vec3 Solid::ToLocal(const Vec3& point) const {
  const Vec3 offset = point - pose_.position;
  return {glm::dot(offset, axes_[0]), glm::dot(offset, axes_[1]),
          glm::dot(offset, axes_[2])};
}

Vec3 Solid::ClosestPoint(const Vec3& point) const {
  if (const auto* sphere = std::get_if<Sphere>(&shape_)) {
    const Vec3 offset = point - pose_.position;
    const double distance = glm::length(offset);
    if (distance <= sphere->radius) return point;
    return point - offset * (1 - sphere->radius / distance);
  }
  const Vec3 half = std::get<Cuboid>(shape_).size * 0.5;
  const Vec3 local = ToLocal(point);
  const Vec3 excess = local - glm::clamp(local, -half, half);
  return point -
         (axes_[0] * excess.x + axes_[1] * excess.y + axes_[2] * excess.z);
}

bool Solid::IsEnteredBy(const Vec3& from, const Vec3& to) const {
  // Tests a slightly smaller solid, which puts the surface outside.
  constexpr double kCore = 1 - 1e-6;
  if (const auto* sphere = std::get_if<Sphere>(&shape_)) {
    const Vec3 nearest = ClosestOnSegment(from, to, pose_.position);
    return glm::distance(from, pose_.position) > sphere->radius * kCore &&
           glm::distance(nearest, pose_.position) <= sphere->radius * kCore;
  }
  const Vec3 half = std::get<Cuboid>(shape_).size * (kCore / 2);
  const Vec3 local = ToLocal(from);
  const Interval inside = ClipSegment(local, ToLocal(to) - local, -half, half);
  return !inside.empty() && inside.enter > 0;
}

}  // namespace airlane
