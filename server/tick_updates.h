#pragma once

#include <vector>

#include "engine/flight/tick.h"
#include "server/live_world.h"

namespace airlane {

// The updates of one tick, read.
struct TickUpdates {
  std::vector<absl::StatusOr<Edit>> edits{};  // Or why one is unreadable.
  bool all_or_nothing = false;
  uint64_t key = 0;
  SendOrder order{};
};

// Applies them, and says what became of them. It leaves the tick's number and
// revision unset.
TickDone ApplyUpdates(TickUpdates updates, LiveWorld& world,
                      Interrupt interrupt);

}  // namespace airlane
