#include "client/examples/demo/act.h"

namespace airlane {

void Act::Observe(const AgentReport& report) {
  const auto find = [&](AgentId agent) {
    return agent >= first_ && agent - first_ < actors_.size()
               ? &actors_[agent - first_]
               : nullptr;
  };
  for (const AgentPose& pose : report.poses) {
    if (Actor* actor = find(pose.agent)) actor->pose = pose;
  }
  // A pose's state may still be that of an earlier order, but an event never
  // is.
  for (const AgentEvent& event : report.events) {
    Actor* actor = find(event.agent);
    if (actor != nullptr && event.kind == AgentEvent::Kind::kArrived) {
      actor->has_arrived = true;
    }
  }
}

void Act::AddActor(const Vec3& position, AgentOptions options) {
  const AgentId agent = first_ + actors_.size();
  link_.AddAgent(agent, position, std::move(options));
  actors_.push_back({{agent, position}});
}

void Act::Order(size_t actor, AgentOrder order, PathRequest options,
                std::string part) {
  actors_[actor].has_arrived = false;
  link_.OrderInPart(first_ + actor, std::move(part), std::move(order),
                    std::move(options));
}

}  // namespace airlane
