#include "engine/runtime/worlds/shared_crowd.h"

#include "engine/base/status_macros.h"

namespace airlane {

absl::Status SharedCrowd::Apply(const Snapshot& snapshot,
                                const AgentCommand& command, uint32_t delay) {
  const std::lock_guard lock(mutex_);
  return crowd_.Apply(snapshot, command, delay);
}

absl::StatusOr<AgentReport> SharedCrowd::Step(const Snapshot& snapshot,
                                              double seconds, uint32_t delay,
                                              Interrupt interrupt) {
  std::unique_lock lock(mutex_);
  for (const auto& [agent, order] : std::exchange(redirections_, {})) {
    // The game may have removed the agent meanwhile.
    if (const auto command = crowd_.Reorder(agent, order); command.ok()) {
      crowd_.Apply(snapshot, *command, delay).IgnoreError();
    }
  }
  return crowd_.Step(snapshot, seconds, delay, [&] {
    lock.unlock();
    const bool is_interrupted = interrupt();
    lock.lock();
    return is_interrupted;
  });
}

void SharedCrowd::List(uint32_t stream, bool with_paths,
                       AgentList& list) const {
  const std::lock_guard lock(mutex_);
  crowd_.List(stream, with_paths, list);
}

std::optional<AgentDetail> SharedCrowd::Describe(const Snapshot& snapshot,
                                                 AgentId agent) const {
  const std::lock_guard lock(mutex_);
  return crowd_.Describe(snapshot, agent);
}

absl::Status SharedCrowd::Redirect(AgentId agent, const AgentOrder& order) {
  // The game's link would take kPassedPoint for progress on its own order.
  if (std::holds_alternative<Patrol>(order)) {
    return absl::InvalidArgumentError(
        "only an agent's game can order a patrol");
  }
  const std::lock_guard lock(mutex_);
  AIRLANE_RETURN_IF_ERROR(crowd_.Reorder(agent, order).status());
  redirections_[agent] = order;
  return absl::OkStatus();
}

AgentList ListAgents(const WorldTraffic& traffic, bool with_paths) {
  AgentList list;
  for (const auto& [stream, crowd] : traffic.Crowds()) {
    crowd->List(stream, with_paths, list);
  }
  return list;
}

}  // namespace airlane
