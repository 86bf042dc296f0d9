// What a WorldLink remembers of its agents, so that a new stream can restore
// them, and so that the game hears nothing stale. Private to the SDK.
#pragma once

#include <deque>
#include <functional>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "engine/runtime/ticks/tick_request.h"

namespace airlane {

// It holds the agents as the world last reported them, and the work that has
// had no report yet. One thread at a time.
class AgentRoster {
 public:
  struct Pending {
    uint64_t tick;   // That of the flush.
    AgentWork work;  // Either commands or a step.
  };

  // In the order of sending. The world reports on each in that order.
  const std::deque<Pending>& pending() const { return pending_; }
  void Add(Pending pending) { pending_.push_back(std::move(pending)); }

  // Takes the report on the first pending work.
  void Confirm(AgentReport report);

  // Refuses a command that was never added.
  void Refuse(const AgentCommand& command, std::string message);

  // The reports since the last call. An agent's events wait while a command
  // that would make them stale has had no answer, since it may yet be refused.
  std::vector<AgentReport> Poll(std::span<const AgentCommand> unflushed);

  // For a link with no stream: keeps only the last few steps, so that agents
  // pause during a break, and do not race to catch up after it.
  void DropOldSteps();

  // Puts the commands that make the agents again before the other pending work.
  // `split` cuts them into messages.
  void QueueRestore(
      const std::function<std::vector<AgentWork>(AgentWork)>& split);

 private:
  struct Known {
    AddAgent add;
    OrderAgent order;
  };

  // The agents whose earlier poses, and events, some commands make stale.
  struct Stale {
    absl::flat_hash_set<AgentId> poses;
    absl::flat_hash_set<AgentId> events;
  };

  void NoteStale(const AgentCommand& command, Stale& stale) const;

  // Takes them out of the unpolled reports, and returns the events.
  std::vector<AgentEvent> Extract(const Stale& stale);
  void Apply(const AgentCommand& command);

  absl::flat_hash_map<AgentId, Known> agents_;
  std::deque<Pending> pending_;
  std::vector<AgentReport> unpolled_;
};

}  // namespace airlane
