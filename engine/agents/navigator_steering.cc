// Turns a navigator's path into a wish, and judges its state.

#include <algorithm>

#include "engine/agents/navigator.h"
#include "engine/avoidance/braking.h"

namespace airlane {
namespace {

// After this many seconds, an agent that nobody holds up is stuck.
constexpr double kStuckSeconds = 2;
// After this many, even an agent that is waiting is stuck.
constexpr double kLongestWait = 20;

// An agent is exactly at its goal once it is within this share of its size.
constexpr double kExactly = 1e-7;

}  // namespace

void Navigator::Steer(Mover& mover, const StepContext& step) {
  if (is_aircraft_) return SteerAircraft(mover, step);
  mover.is_on_time = false;
  FollowCorridor(mover, step);
  if (is_timed_) KeepTime(mover, step);
}

void Navigator::FollowCorridor(Mover& mover, const StepContext& step) {
  mover.wish = Vec3(0);
  if (is_at_link()) return Enter(AgentState::kWaiting, step);
  if (corridor_.empty()) return;
  const double gain = corridor_.DistanceLeft(last_position_) -
                      corridor_.DistanceLeft(mover.position);
  last_position_ = mover.position;
  // The gain is that of the last step.
  const double last_seconds = std::exchange(last_seconds_, step.seconds);
  progress_.Note(gain, size_ / 2, last_seconds);

  const Braking braking(Braking::kShare * mover.max_acceleration, step.seconds);
  const double speed = glm::length(mover.velocity);
  const double near = size_ / 8 + speed * step.seconds / 2;
  // It looks for a shortcut on every step near a corner, and now and then on
  // the way there.
  const double shortcut_range =
      takes_shortcuts_ && last_check_time_ == step.now
          ? kInfinity
          : 2 * size_ + (takes_shortcuts_ ? braking.DistanceAt(speed) / 2 : 0);
  corridor_.Advance(mover, near, shortcut_range);

  Vec3 offset = corridor_.next() - mover.position;
  // An agent close to its goal sees it move on every step.
  if (!stops_short_ && has_searched() && corridor_.is_on_last_leg() &&
      state_ != AgentState::kFailed) {
    offset += goal_ - routed_goal_;
  }
  const double beyond = corridor_.DistanceLeft(corridor_.next());
  if (mover.is_walker()) {
    offset -= mover.walls.up() * glm::dot(offset, mover.walls.up());
  }
  const double distance = glm::length(offset);
  closing_.Note(
      std::exchange(distance_left_, distance + beyond) - (distance + beyond),
      size_ / 2, last_seconds);
  if (stops_short_ && WaitAtEnd(step)) return;
  Judge(mover, step);
  if (corridor_.empty()) return;

  const double to_rest = distance_left_ - (stops_short_ ? 0 : rest_distance_);
  // An agent that has settled among others allows some slack, so that they do
  // not jostle for ever.
  const double slack = rest_distance_ > tolerance_ ? size_ : size_ * kExactly;
  if (to_rest <= (speed > 0 ? size_ * kExactly : slack)) {
    progress_ = closing_ = {};
    return;
  }
  const Vec3 heading = UnitOrZero(offset);
  const double end_speed =
      stops_short_     ? 0
      : is_last_point_ ? std::max(0.0, glm::dot(goal_velocity_, heading))
                       : mover.max_speed / 2;
  const double corner_speed =
      corridor_.CornerSpeed(mover.position) * mover.max_speed;
  double wish =
      std::min(mover.max_speed,
               braking.SpeedToStopWithin(to_rest) +
                   end_speed * std::min(1.0, to_rest / size_ +
                                                 (is_last_point_ ? 0 : 1)));
  if (!corridor_.is_on_last_leg()) {
    wish = std::min(wish, braking.SpeedToStopWithin(
                              distance + braking.DistanceAt(corner_speed)));
  }
  mover.wish = heading * wish;
  mover.goal = goal_;
  mover.is_returning = has_arrived_ && !follows_;
  mover.wish_distance = std::min(to_rest, distance + 2 * size_);
}

// Returns whether it has reached the link or the tile at which its corridor
// ends.
bool Navigator::WaitAtEnd(const StepContext& step) {
  if (distance_left_ > size_) return false;
  progress_ = closing_ = {};
  Enter(AgentState::kWaiting, step);
  if (std::optional<LinkAhead>& link = details_->link) {
    link->is_announced = true;
    step.report.events.push_back({.agent = agent_,
                                  .kind = AgentEvent::Kind::kAtLink,
                                  .link = link->name,
                                  .exit = link->exit});
  }
  return true;
}

void Navigator::Judge(const Mover& mover, const StepContext& step) {
  // It may be on a partial path, or on that of its earlier order.
  if (state_ == AgentState::kFailed || !has_searched()) return;
  if (mover.is_held || mover.is_dodging || mover.is_parting) {
    last_held_time_ = step.now;
    last_holdup_ = mover.is_dodging   ? Holdup::Cause::kDodge
                   : mover.is_parting ? Holdup::Cause::kOverlap
                                      : Holdup::Cause::kAgent;
  }
  const double speed = glm::length(mover.velocity);
  if (!stops_short_ && !is_last_point_ &&
      distance_left_ <= size_ + speed * step.seconds) {
    return Arrive(step);
  }
  // A goal in a part's frame has made this step's move already, and the agent
  // has not.
  const double lag = follows_ ? 0 : glm::length(goal_velocity_) * step.seconds;
  if (state_ == AgentState::kArrived && !stops_short_) {
    // The slack keeps an agent that is jostled from reporting each time.
    if (distance_left_ <= rest_distance_ + lag + (follows_ ? 2 : 8) * size_) {
      return;
    }
    rest_distance_ = tolerance_;
    progress_ = {};
  } else if (!stops_short_ && is_last_point_ &&
             distance_left_ <= rest_distance_ + lag + size_ / 2 &&
             (follows_ || goal_velocity_ != Vec3(0) ||
              Braking(Braking::kShare * mover.max_acceleration, step.seconds)
                      .DistanceAt(speed) <= size_ / 2)) {
    return Arrive(step);
  }

  // A slow agent needs time to brake and to turn back.
  const double stalled = progress_.stalled_seconds();
  const double allowance =
      size_ / mover.max_speed + 2 * mover.max_speed / mover.max_acceleration;
  const bool is_waiting = step.now < last_held_time_ + kHeldSeconds &&
                          stalled < kLongestWait + allowance;
  if (stalled > std::max(kStuckSeconds, allowance) &&
      (!is_waiting || state_ == AgentState::kStuck)) {
    Enter(AgentState::kStuck, step);
  } else {
    Enter(is_waiting && stalled > kWaitSeconds ? AgentState::kWaiting
                                               : AgentState::kMoving,
          step);
  }
}

void Navigator::Arrive(const StepContext& step) {
  has_arrived_ = is_last_point_;
  if (is_last_point_) return Enter(AgentState::kArrived, step);
  Enter(AgentState::kMoving, step);
  if (!details_->points.empty()) {
    step.report.events.push_back({agent_, AgentEvent::Kind::kPassedPoint,
                                  static_cast<uint32_t>(details_->point)});
    details_->point = (details_->point + 1) % details_->points.size();
  }
  Restart();
}

void Navigator::Enter(AgentState state, const StepContext& step) {
  const AgentState old = std::exchange(state_, state);
  if (old == state) return;
  if (state == AgentState::kArrived || state == AgentState::kStuck) {
    step.report.events.push_back({agent_, state == AgentState::kArrived
                                              ? AgentEvent::Kind::kArrived
                                              : AgentEvent::Kind::kStuck});
  } else if (old != AgentState::kMoving && old != AgentState::kWaiting) {
    step.report.events.push_back({agent_, AgentEvent::Kind::kMovingAgain});
  }
}

bool Navigator::IsKeptOffBy(const Navigator& other) const {
  if (other.state_ != AgentState::kArrived || other.corridor_.empty() ||
      corridor_.empty()) {
    return false;
  }
  // It has been pushed off its own goal, and another now hovers in the way
  // back, as in a tunnel.
  if (has_arrived_ && !follows_ && closing_.stalled_seconds() > kStuckSeconds) {
    return true;
  }
  return other.distance_left_ < distance_left_ &&
         glm::distance(other.goal_, goal_) < size_ + other.size_;
}

void Navigator::Settle(const StepContext& step) {
  if (state_ == AgentState::kFailed) return;
  if (is_last_point_) rest_distance_ = distance_left_;
  progress_ = closing_ = {};
  if (is_tactical_ && !HasGoodPlace(step)) {
    wants_path_ = true;
  } else {
    Arrive(step);
  }
}

}  // namespace airlane
