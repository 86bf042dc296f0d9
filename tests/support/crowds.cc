#include "tests/support/crowds.h"

#include <algorithm>

namespace airlane {

AgentId CrowdRun::Add(const Vec3& position, const AgentOptions& options,
                      const AgentOrder& order,
                      const PathRequest& path_options) {
  const AgentId agent = size();
  Apply(AddAgent{agent, position, options});
  Apply(OrderAgent{agent, order, path_options});
  options_.push_back(options);
  tracks_.emplace_back(ticks_ + 1, position);
  poses_.push_back({agent, position});
  return agent;
}

void CrowdRun::Tick() {
  if (delay_ > 0) {
    for (AgentId agent = 0; agent < size(); ++agent) {
      Apply(PlaceAgent{agent, position(agent)});
    }
  }
  AgentReport report = crowd_.Step(*world_.snapshot(), kTick, delay_).value();
  events_.insert(events_.end(), report.events.begin(), report.events.end());
  pending_.push_back(std::move(report.poses));
  for (std::vector<Vec3>& track : tracks_) track.push_back(track.back());
  if (pending_.size() > delay_) {
    for (const AgentPose& pose : pending_.front()) {
      Vec3& place = tracks_[pose.agent].back();
      place = delay_ > 0 ? place + pose.velocity * kTick : pose.position;
      poses_[pose.agent] = pose;
    }
    pending_.pop_front();
  }
  ++ticks_;
}

double CrowdRun::RunUntil(const std::function<bool()>& done,
                          double most_seconds) {
  do {
    Tick();
  } while (!done() && seconds() < most_seconds);
  return seconds();
}

size_t CrowdRun::CountIn(AgentState state) const {
  return static_cast<size_t>(
      std::ranges::count(poses_, state, &AgentPose::state));
}

std::vector<AgentEvent::Kind> CrowdRun::EventsOf(AgentId agent) const {
  std::vector<AgentEvent::Kind> kinds;
  for (const AgentEvent& event : events_) {
    if (event.agent == agent) kinds.push_back(event.kind);
  }
  return kinds;
}

testing::AssertionResult CrowdRun::KeptLimitsAndApart(size_t first_tick) const {
  constexpr double kRoundingShare = 1e-6;
  for (size_t tick = first_tick + 1; tick <= ticks_; ++tick) {
    for (size_t a = 0; a < size(); ++a) {
      const std::vector<Vec3>& track = tracks_[a];
      const AgentOptions& limits = options_[a];
      const Vec3 step = track[tick] - track[tick - 1];
      const Vec3 before =
          tick > 1 ? track[tick - 1] - track[tick - 2] : Vec3(0);
      const double speed = glm::length(step) / kTick;
      const double acceleration = glm::distance(step, before) / (kTick * kTick);
      if (limits.locomotion == Locomotion::kFly &&
          (speed > *limits.max_speed * (1 + kRoundingShare) ||
           acceleration > *limits.max_acceleration * (1 + kRoundingShare))) {
        return testing::AssertionFailure()
               << "on tick " << tick << ", agent " << a << " has speed "
               << speed << " and acceleration " << acceleration;
      }
      for (size_t b = 0; b < a; ++b) {
        const double apart =
            (*limits.radius + *options_[b].radius) * (1 - kRoundingShare);
        const Vec3 from = tracks_[b][tick - 1] - track[tick - 1];
        const Vec3 to = tracks_[b][tick] - track[tick];
        const double least = glm::length(ClosestOnSegment(from, to, Vec3(0)));
        if (least < apart && glm::length(from) >= apart) {
          return testing::AssertionFailure()
                 << "on tick " << tick << ", agents " << a << " and " << b
                 << " come to overlap by " << apart - least;
        }
      }
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace airlane
