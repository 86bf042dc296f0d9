// What a game sends to its world on one tick. ticks.proto documents each field.
#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "engine/flight/tick.h"
#include "engine/world/batch.h"

namespace airlane {

// The updates of one tick.
struct TickUpdates {
  std::vector<absl::StatusOr<Edit>>
      edits{};  // An error stands for an edit that could not be read.
  bool all_or_nothing = false;
  uint64_t key = 0;
  SendOrder order{};
};

struct AgentWork {
  std::vector<AgentCommand> commands{};
  double step_seconds = 0;
  uint32_t delay = 0;

  // The indices of the commands that could not be read, and why.
  std::map<size_t, absl::Status> unreadable{};
};

struct Tick {
  uint64_t number = 0;
  TickUpdates updates{};
  absl::Status refusal{};  // An error refuses the whole tick, such as for its
                           // token's role.
  Revision min_revision{};
  std::vector<RequestId> cancel{};
  std::vector<AgentId> release{};
  std::vector<TrackedPath> track{};
  std::vector<AgentPosition> positions{};
  std::vector<PathAsk> asks{};
  std::optional<AgentWork> agents{};

  // The requests and tracked paths that could not be read, and why.
  std::vector<std::pair<PathAsk, absl::Status>> unreadable{};

  uint64_t merged_through = 0;  // See TickDone.
};

// Stands for a revision that the store has lost. No world has its epoch, so it
// holds back no later call.
inline constexpr Revision kLostRevision{~uint64_t{0}, 0};

}  // namespace airlane
