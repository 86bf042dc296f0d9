// What a navigator shows of itself.

#include "engine/agents/navigator.h"

namespace airlane {

void Navigator::AppendPath(const Vec3& position, double now,
                           std::vector<Vec3>& points) const {
  if (is_aircraft_) return autopilot()->AppendCurve(position, now, points);
  if (corridor_.empty() || state_ == AgentState::kArrived) return;
  corridor_.AppendPoints(position, points);
}

Holdup Navigator::HoldupAt(double now) const {
  using enum Holdup::Cause;
  if (is_at_link()) return {kLink, link().value_or(LinkAhead()).name};
  if (is_aircraft_) return {state_ == AgentState::kStuck ? kBlocked : kNone};
  if (stops_short_ && !link() &&
      (corridor_.empty() || distance_left_ <= size_)) {
    return {kTile, details_->awaited_tile};
  }
  if (wants_path_ && corridor_.empty() && state_ != AgentState::kFailed) {
    return {kSearch};
  }
  if (is_timed_ && !details_->itinerary.empty() &&
      details_->itinerary.is_waiting()) {
    return {kSchedule};
  }
  if (now < last_held_time_ + kHeldSeconds) return {last_holdup_};
  return {state_ == AgentState::kStuck ? kBlocked : kNone};
}

}  // namespace airlane
