#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

namespace airlane {

// Latencies in buckets 1% apart, so memory stays flat however long a test runs.
class LatencyHistogram {
 public:
  using Millis = std::chrono::duration<double, std::milli>;

  void Record(Millis latency, uint64_t count = 1);

  void Merge(const LatencyHistogram& other);

  uint64_t count() const { return total_; }

  // The latency that `share` of the records did not exceed, at most 1% high.
  // Zero if there are none.
  Millis Percentile(double share) const;

 private:
  std::vector<uint64_t> counts_;
  uint64_t total_ = 0;
  Millis longest_{0};
};

}  // namespace airlane
