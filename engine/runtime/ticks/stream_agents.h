// The agents of one tick stream: a Crowd, with what the metrics and the viewer
// learn of it.
#pragma once

#include <array>
#include <memory>

#include "engine/runtime/observer.h"
#include "engine/runtime/ticks/tick_request.h"
#include "engine/runtime/worlds/live_world.h"

namespace airlane {

// One thread at a time.
class StreamAgents {
 public:
  // The first two must outlive it.
  StreamAgents(LiveWorld& world, Observer& observer, uint32_t max_expansions);
  ~StreamAgents();

  // Applies the commands, and makes the step if there is one. Puts the report,
  // and any error of the step, in `done`.
  void Run(const AgentWork& work, const Snapshot& snapshot, Interrupt interrupt,
           TickDone& done);

 private:
  using Counts = std::array<int, kAgentStateCount>;

  void Count(const Counts& counts);

  LiveWorld& world_;
  Observer& observer_;
  const std::shared_ptr<SharedCrowd> crowd_;
  Counts counts_{};  // By state, as the observer knows them.
};

}  // namespace airlane
