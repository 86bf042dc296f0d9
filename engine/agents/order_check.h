// Validates what a game says of its agents. Each check fails with
// INVALID_ARGUMENT, and names the field.
#pragma once

#include "absl/status/status.h"
#include "engine/agents/agent.h"

namespace airlane {

// RequestPlan checks the order's options.
absl::Status CheckOrder(const OrderAgent& command, const AgentOptions& agent);

// Only that the options of an aircraft go together with the rest.
absl::Status CheckAircraftOptions(const AgentOptions& options);

}  // namespace airlane
