// What a load test measures. Counts are of paths, not calls, and its memory
// stays flat however long the test runs.
#pragma once

#include <array>
#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "client/load/latency_histogram.h"
#include "engine/search/path.h"

namespace airlane {

using Seconds = std::chrono::duration<double>;

// How soon a waiting thread notices that the test should stop.
inline constexpr Seconds kPollInterval(0.05);

// A test's answers by when they came, in at most a few hundred intervals.
class Timeline {
 public:
  struct Interval {
    LatencyHistogram latency{};
    uint64_t completed = 0;
    uint64_t failed = 0;
  };

  Interval& At(Seconds time);

  Seconds width() const { return width_; }
  const std::vector<Interval>& intervals() const { return intervals_; }

 private:
  Seconds width_{0.25};
  std::vector<Interval> intervals_;
};

struct SwarmCounts {
  size_t agents = 0;
  size_t worlds = 0;
  uint64_t ticks = 0;
  uint64_t late_ticks = 0;  // Begun by the client more than a tick late.
  uint64_t blocked = 0;     // Tracked paths that were reported blocked.
  uint64_t repaths = 0;
  uint64_t disconnects = 0;
  uint64_t verified = 0;
  uint64_t unsafe = 0;
};

struct RampStep {
  double rate = 0;  // Paths asked for each second.
  double p99_ms = 0;
  bool held = false;
};

struct LoadReport {
  // `now` counts from the start of the test.
  void RecordPath(Seconds now, Seconds waited, const Path& path);
  void RecordFailure(Seconds now, Seconds waited, const absl::Status& why,
                     uint64_t paths);

  double paths_per_second() const {
    return static_cast<double>(completed) / seconds;
  }

  uint64_t sent = 0;
  uint64_t completed = 0;  // Answered, with any status.
  uint64_t failed = 0;     // Refused, lost or timed out.
  double seconds = 0;      // Until the last reply.

  // Of paths that were searched for or timed out. A refusal comes back at once,
  // and would make an outage look fast.
  LatencyHistogram latency{};
  Timeline timeline{};

  std::array<uint64_t, kPathStatusCount> statuses{};
  std::map<absl::StatusCode, uint64_t> errors{};
  std::map<absl::StatusCode, std::string> first_messages{};
  uint64_t expansions = 0;
  // A histogram of searches, indexed by the bit width of their expansions.
  std::array<uint64_t, 33> searches_by_size{};

  uint64_t moves = 0;
  uint64_t failed_moves = 0;

  std::optional<SwarmCounts> swarm{};

  // A ramp's steps. The rest is then of the best that held, or else the last.
  std::vector<RampStep> ramp{};

  // Whether the test could check all that it meant to, and tidy up.
  absl::Status cleanup{};
};

// Told the share of the duration that has passed, and the report so far.
using LoadProgress = absl::FunctionRef<void(double, const LoadReport&)>;

}  // namespace airlane
