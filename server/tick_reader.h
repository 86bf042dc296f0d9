#pragma once

#include "airlane/v1/ticks.pb.h"
#include "server/tick_session.h"

namespace airlane {

// Fails only if the message has too many items. `sender` is that of its stream.
absl::StatusOr<Tick> ReadTick(const v1::TickRequest& message, uint64_t sender);

}  // namespace airlane
