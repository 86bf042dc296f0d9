// A stream's crowd, which other threads may look at and send orders to.
#pragma once

#include <map>
#include <mutex>

#include "engine/agents/crowd.h"
#include "engine/runtime/worlds/traffic.h"

namespace airlane {

// Thread-safe, but only the stream may call Apply() and Step(). A step does no
// work for those who look. It lets them in whenever it polls its interrupt, so
// a step that is paused there keeps nobody waiting.
class SharedCrowd {
 public:
  SharedCrowd(uint32_t max_expansions, Crowd::SearchListener listener)
      : crowd_(max_expansions, std::move(listener)) {}

  // These four are as in Crowd.
  absl::Status Apply(const Snapshot& snapshot, const AgentCommand& command,
                     uint32_t delay);
  absl::StatusOr<AgentReport> Step(const Snapshot& snapshot, double seconds,
                                   uint32_t delay, Interrupt interrupt);
  void List(uint32_t stream, bool with_paths, AgentList& list) const;
  std::optional<AgentDetail> Describe(const Snapshot& snapshot,
                                      AgentId agent) const;

  // Replaces the agent's order at the start of the next step, without the
  // game's knowledge.
  absl::Status Redirect(AgentId agent, const AgentOrder& order);

 private:
  mutable std::mutex mutex_;
  Crowd crowd_;
  std::map<AgentId, AgentOrder> redirections_;
};

// The agents of all the world's streams.
AgentList ListAgents(const WorldTraffic& traffic, bool with_paths);

}  // namespace airlane
