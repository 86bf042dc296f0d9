// How far an agent travels before it can be at rest.
#pragma once

#include <cmath>

#include "engine/geometry/vec.h"

namespace airlane {

// The agent flies its velocity for one step, and then brakes in a straight
// line.
class Braking {
 public:
  // Agents plan to brake with only this share of their acceleration. The rest
  // lets them steer meanwhile.
  static constexpr double kShare = 0.8;

  // The deceleration may be infinite.
  Braking(double deceleration, double step_seconds)
      : half_inverse_(0.5 / deceleration), step_(step_seconds) {}

  double DistanceAt(double speed) const {
    return speed * (step_ + speed * half_inverse_);
  }
  double SpeedToStopWithin(double distance) const {
    return distance > 0 ? distance * SpeedPerDistance(distance) : 0;
  }

  // The same, as vectors: from the agent to where it would stop.
  Vec3 StopOf(const Vec3& velocity) const {
    return velocity * (step_ + glm::length(velocity) * half_inverse_);
  }
  Vec3 VelocityFor(const Vec3& stop) const {
    return stop * SpeedPerDistance(glm::length(stop));
  }

 private:
  double SpeedPerDistance(double distance) const {
    return 2 /
           (step_ + std::sqrt(step_ * step_ + 4 * distance * half_inverse_));
  }

  double half_inverse_;
  double step_;
};

}  // namespace airlane
