#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "client/load/latency_histogram.h"
#include "client/sdk/client.h"
#include "engine/base/interrupt.h"

namespace airlane {

struct LoadOptions {
  std::string world;
  double duration_seconds = 0;

  // Paths a second. Calls go out on a fixed schedule, whether or not earlier
  // ones have come back, and latency counts from when each was due. So a stall
  // shows in the tail. Absent keeps `concurrency` calls in flight instead.
  std::optional<double> rate{};
  int concurrency = 8;

  size_t batch = 1;  // Paths a call.
  double moves = 0;  // Obstacle moves a second.
};

// Counts are of paths, not calls.
struct LoadReport {
  uint64_t sent = 0;
  uint64_t completed = 0;  // Answered, with any status.
  uint64_t failed = 0;     // In a call that failed or timed out.
  double seconds = 0;      // Until the last reply.

  LatencyHistogram latency;  // Of paths that completed or timed out.
  std::array<uint64_t, kPathStatusCount> statuses{};
  std::map<absl::StatusCode, uint64_t> errors;
  uint64_t expansions = 0;

  uint64_t moves = 0;
  uint64_t failed_moves = 0;

  // Whether the moving obstacles were all removed again.
  absl::Status cleanup;
};

// Sends `requests` round and round. Fails only if the test cannot begin.
// `progress` is told the share of the duration that has passed, and `interrupt`
// ends the test early.
absl::StatusOr<LoadReport> RunLoadTest(Client& client,
                                       std::span<const PathRequest> requests,
                                       const LoadOptions& options,
                                       absl::FunctionRef<void(double)> progress,
                                       Interrupt interrupt);

}  // namespace airlane
