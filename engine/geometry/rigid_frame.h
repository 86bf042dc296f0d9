// A pose, ready to move things between its own frame and the world's.
#pragma once

#include <glm/gtc/quaternion.hpp>

#include "engine/geometry/shape.h"
#include "engine/geometry/triangle.h"

namespace airlane {

class RigidFrame {
 public:
  // The pose must be valid, as Solid::Create() judges it.
  explicit RigidFrame(const Pose& pose = {})
      : pose_(pose),
        turn_(QuaternionOf(pose.rotation)),
        axes_(glm::mat3_cast(turn_)) {}

  const Pose& pose() const { return pose_; }
  const glm::dmat3& axes() const { return axes_; }

  Vec3 ToLocal(const Vec3& point) const {
    return (point - pose_.position) * axes_;
  }
  Vec3 ToWorld(const Vec3& point) const {
    return pose_.position + axes_ * point;
  }

  Triangle ToWorld(const Triangle& triangle) const {
    const auto& [a, b, c] = triangle.corners;
    return {{ToWorld(a), ToWorld(b), ToWorld(c)}};
  }

  // The bounds of the box once it is turned.
  Aabb ToWorld(const Aabb& box) const {
    const Vec3 half = box.size() * 0.5;
    const Vec3 reach = glm::abs(axes_[0]) * half.x +
                       glm::abs(axes_[1]) * half.y +
                       glm::abs(axes_[2]) * half.z;
    const Vec3 center = ToWorld(box.center());
    return {center - reach, center + reach};
  }

  Pose ToWorld(const Pose& inner) const {
    const glm::dquat both = turn_ * QuaternionOf(inner.rotation);
    return {ToWorld(inner.position), {both.x, both.y, both.z, both.w}};
  }

  // Where a point that is fixed in the frame `from` goes, when that becomes
  // this frame.
  Vec3 Carry(const RigidFrame& from, const Vec3& point) const {
    return ToWorld(from.ToLocal(point));
  }

 private:
  static glm::dquat QuaternionOf(const Rotation& rotation) {
    return glm::normalize(
        glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z));
  }

  Pose pose_;
  glm::dquat turn_;
  glm::dmat3 axes_;
};

}  // namespace airlane
