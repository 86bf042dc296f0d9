// The mathematics of ORCA: its half-spaces, and the solver for them.
#pragma once

#include <vector>

#include "engine/geometry/vec.h"

namespace airlane {

// The velocities v with dot(normal, v) >= offset. The normal has length 1.
struct HalfSpace {
  Vec3 normal;
  double offset;
};

// ORCA's half-space for an agent with `velocity`, which takes `share` of the
// effort to miss a ball for `horizon` seconds. `offset` leads from the agent to
// that ball, `closing` is the agent's velocity minus the ball's, and `radius`
// is the sum of their radii.
HalfSpace AvoidBall(const Vec3& velocity, const Vec3& offset,
                    const Vec3& closing, double radius, double horizon,
                    double time_step, double share);

// Finds the velocity nearest to `wish` among those that some half-spaces allow.
// It reuses its memory. One thread at a time.
class VelocitySolver {
 public:
  void Reset(double max_speed);

  // Adds a hard constraint. It is never violated, so it must allow standing
  // still.
  void Require(const HalfSpace& space) { required_.push_back(space); }

  // Adds a soft constraint. If those leave no velocity, they are all relaxed by
  // the same amount.
  void Prefer(const HalfSpace& space) { preferred_.push_back(space); }

  Vec3 Solve(const Vec3& wish);

 private:
  bool SolveWithSlack(double slack, const Vec3& wish, Vec3& velocity);
  bool SolveOnPlane(size_t plane, const Vec3& wish, Vec3& velocity) const;
  bool SolveOnLine(size_t plane, size_t other, const Vec3& wish,
                   Vec3& velocity) const;
  bool Violates(size_t space, const Vec3& velocity) const {
    return glm::dot(all_[space].normal, velocity) <
           all_[space].offset - 1e-10 * max_speed_;
  }

  double max_speed_ = 0;
  double slack_ = 0;  // How far the last Solve() relaxed the soft constraints.
  std::vector<HalfSpace> required_;
  std::vector<HalfSpace> preferred_;
  std::vector<HalfSpace> all_;
};

}  // namespace airlane
