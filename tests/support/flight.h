// Judges curves from their points and speeds alone, and flies followers.
#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "client/sdk/path_follower.h"
#include "engine/search/path.h"

namespace airlane {

// Whether the curve starts with `velocity`, turns gently but for its stops, and
// keeps to the speed, acceleration and turn radius that it reports.
testing::AssertionResult KeepsToItsLimits(const Path& path,
                                          const Vec3& velocity = Vec3(0));

// The same for an aircraft, with its climb and dive about the y axis, and with
// headings that follow the points. `velocity` is at the start.
testing::AssertionResult FliesLikeAnAircraft(const Path& path,
                                             const Vec3& velocity);

// How far the point is outside the path's clearances. Not positive within them.
double ExcessOver(const Path& path, const Vec3& point);

// An agent that flies as its follower tells it.
struct Pilot {
  static constexpr double kTick = 1.0 / 30;

  FollowState Step() {
    const Steering steering = follower.Steer(trail.back(), velocity, kTick);
    hardest =
        std::max(hardest, glm::distance(steering.velocity, velocity) / kTick);
    velocity = steering.velocity;
    fastest = std::max(fastest, glm::length(velocity));
    trail.push_back(trail.back() + velocity * kTick);
    return steering.state;
  }

  // Until it stops following, or for that many seconds.
  FollowState Fly(double most_seconds) {
    FollowState state = Step();
    while (state == FollowState::kFollowing && seconds() < most_seconds) {
      state = Step();
    }
    return state;
  }

  double seconds() const {
    return static_cast<double>(trail.size() - 1) * kTick;
  }

  PathFollower follower;
  std::vector<Vec3> trail;
  Vec3 velocity{0};
  double fastest = 0;
  double hardest = 0;  // Acceleration.
};

}  // namespace airlane
