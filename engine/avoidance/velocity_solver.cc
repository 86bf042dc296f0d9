#include "engine/avoidance/velocity_solver.h"

#include <cmath>
#include <optional>

namespace airlane {

// The closing velocities that collide form a cone (the velocity obstacle). Its
// tip is cut off by the ball of those that collide just at the horizon. The
// half-space touches that shape at the point nearest to `closing`.
HalfSpace AvoidBall(const Vec3& velocity, const Vec3& offset,
                    const Vec3& closing, double radius, double horizon,
                    double time_step, double share) {
  const double distance = glm::length(offset);
  const bool overlaps = distance <= radius;
  const double time = overlaps ? time_step : horizon;
  const Vec3 from_tip = closing - offset / time;
  const double along = glm::dot(from_tip, offset);
  Vec3 normal(0);
  double needed = 0;
  // Backing away from a ball that does not avoid in turn only delays the hit.
  const bool must_dodge = share == 1 && glm::length(from_tip) < radius / time;
  if (overlaps || (!must_dodge && along < 0 &&
                   along * along > radius * radius * LengthSquared(from_tip))) {
    normal = UnitOrZero(from_tip == Vec3(0) ? -offset : from_tip);
    needed = radius / time - glm::length(from_tip);
  } else {
    const Vec3 axis = offset / distance;
    const Vec3 aside = closing - axis * glm::dot(closing, axis);
    const Vec3 side = LengthSquared(aside) > 1e-18 * LengthSquared(closing)
                          ? glm::normalize(aside)
                          : Across(axis);
    const double sine = radius / distance;
    normal = side * std::sqrt(1 - sine * sine) - axis * sine;
    needed = -glm::dot(closing, normal);
  }
  return {normal, glm::dot(normal, velocity) + share * needed};
}

void VelocitySolver::Reset(double max_speed) {
  max_speed_ = max_speed;
  slack_ = 0;
  required_.clear();
  preferred_.clear();
}

Vec3 VelocitySolver::Solve(const Vec3& wish) {
  Vec3 velocity(0);
  if (SolveWithSlack(slack_, wish, velocity)) return velocity;

  // With this much slack, standing still is allowed.
  double enough = 0;
  for (const HalfSpace& space : preferred_) {
    enough = std::max(enough, space.offset);
  }
  double too_little = slack_;
  std::optional<Vec3> best;
  for (int halving = 0; halving < 3; ++halving) {
    const double slack = (too_little + enough) / 2;
    if (SolveWithSlack(slack, wish, velocity)) {
      enough = slack;
      best = velocity;
    } else {
      too_little = slack;
    }
  }
  slack_ = enough;
  if (best) return *best;
  return SolveWithSlack(enough, wish, velocity) ? velocity : Vec3(0);
}

// Incremental linear programming. If the best velocity so far violates the next
// half-space, the new best lies on that half-space's plane. Within a plane, the
// same argument leads to a line.
bool VelocitySolver::SolveWithSlack(double slack, const Vec3& wish,
                                    Vec3& velocity) {
  all_.clear();
  for (const HalfSpace& space : preferred_) {
    all_.push_back({space.normal, space.offset - slack});
  }
  all_.insert(all_.end(), required_.begin(), required_.end());
  velocity = ClampLength(wish, max_speed_);
  for (size_t i = 0; i < all_.size(); ++i) {
    if (Violates(i, velocity) && !SolveOnPlane(i, wish, velocity)) return false;
  }
  return true;
}

bool VelocitySolver::SolveOnPlane(size_t plane, const Vec3& wish,
                                  Vec3& velocity) const {
  const auto& [normal, offset] = all_[plane];
  const double room = max_speed_ * max_speed_ - offset * offset;
  if (room < 0) return false;
  velocity =
      normal * offset +
      ClampLength(wish - normal * glm::dot(wish, normal), std::sqrt(room));
  for (size_t i = 0; i < plane; ++i) {
    if (Violates(i, velocity) && !SolveOnLine(plane, i, wish, velocity)) {
      return false;
    }
  }
  return true;
}

bool VelocitySolver::SolveOnLine(size_t plane, size_t other, const Vec3& wish,
                                 Vec3& velocity) const {
  const HalfSpace& a = all_[plane];
  const HalfSpace& b = all_[other];
  const Vec3 cross = glm::cross(a.normal, b.normal);
  const double sine_squared = LengthSquared(cross);
  if (sine_squared < 1e-12) return false;
  const Vec3 nearest = (glm::cross(b.normal, cross) * a.offset +
                        glm::cross(cross, a.normal) * b.offset) /
                       sine_squared;
  const double room = max_speed_ * max_speed_ - LengthSquared(nearest);
  if (room < 0) return false;

  const Vec3 direction = cross / std::sqrt(sine_squared);
  Interval allowed{-std::sqrt(room), std::sqrt(room)};
  for (size_t i = 0; i < other; ++i) {
    const double slope = glm::dot(all_[i].normal, direction);
    const double lack = all_[i].offset - glm::dot(all_[i].normal, nearest);
    // The tiny term avoids a division by zero: a plane that is parallel to the
    // line then cuts it very far away, on one side or the other.
    const double cut = (lack - 1e-12 * max_speed_) / (std::abs(slope) + 1e-100);
    allowed.enter =
        std::max(allowed.enter, std::min(cut, std::copysign(kInfinity, slope)));
    allowed.leave = std::min(allowed.leave,
                             std::max(-cut, std::copysign(kInfinity, slope)));
  }
  if (allowed.empty()) return false;
  velocity = nearest + direction * std::clamp(glm::dot(wish, direction),
                                              allowed.enter, allowed.leave);
  return true;
}

}  // namespace airlane
