// The load test that replays a list of queries.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "client/load/load_report.h"
#include "client/sdk/client.h"
#include "engine/base/interrupt.h"

namespace airlane {

struct LoadOptions {
  std::string world;
  double duration_seconds = 0;

  // Paths a second. Calls go out on a fixed schedule, whether or not earlier
  // ones have come back, and latency counts from when each was due, so a
  // server's stall shows in the tail latency. Without a rate, the test keeps
  // `concurrency` calls in flight instead.
  std::optional<double> rate{};
  int concurrency = 8;

  size_t batch = 1;  // Paths a call.
  double moves = 0;  // Obstacle moves a second, sent a tick's worth at a time.
};

// Sends `requests` in a loop. Fails only if the test cannot begin. `interrupt`
// ends the test early.
absl::StatusOr<LoadReport> RunLoadTest(Client& client,
                                       std::span<const PathRequest> requests,
                                       const LoadOptions& options,
                                       LoadProgress progress,
                                       Interrupt interrupt);

}  // namespace airlane
