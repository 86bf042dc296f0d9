// What a load test measures. It counts paths, not calls, and its memory use
// does not grow with the length of the test.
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

// A test's answers, grouped by arrival time. The intervals double in width as
// needed, so that there are at most 200.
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
  uint64_t late_ticks = 0;  // Started by the client over a tick late.
  uint64_t blocked = 0;     // The agents' paths that an obstacle came onto.
  uint64_t repaths = 0;     // The searches that the agents made by themselves.
  uint64_t arrivals = 0;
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

  // Covers paths that were searched for or timed out. Refusals are left out:
  // they come back at once, and would make an outage look fast.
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

  // The steps of a ramp, if there was one. The other fields then describe the
  // highest rate that held, or else the last step.
  std::vector<RampStep> ramp{};

  // An error if the test could not verify all the paths that it meant to, or
  // could not remove what it had added to the server.
  absl::Status cleanup{};
};

// Called with the fraction of the duration that has passed, and the report so
// far.
using LoadProgress = absl::FunctionRef<void(double, const LoadReport&)>;

}  // namespace airlane
