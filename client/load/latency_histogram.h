// Latency percentiles for load tests and the demo.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <vector>

namespace airlane {

// Latencies in buckets 1% apart, so memory stays flat however long a test runs.
class LatencyHistogram {
 public:
  using Millis = std::chrono::duration<double, std::milli>;

  void Record(Millis latency, uint64_t count = 1) {
    const auto bucket = static_cast<size_t>(std::ceil(
        std::log(std::max(1.0, latency / kSmallest)) / std::log(kGrowth)));
    if (counts_.size() <= bucket) counts_.resize(bucket + 1);
    counts_[bucket] += count;
    total_ += count;
    longest_ = std::max(longest_, latency);
  }

  void Merge(const LatencyHistogram& other) {
    counts_.resize(std::max(counts_.size(), other.counts_.size()));
    for (size_t i = 0; i < other.counts_.size(); ++i) {
      counts_[i] += other.counts_[i];
    }
    total_ += other.total_;
    longest_ = std::max(longest_, other.longest_);
  }

  uint64_t count() const { return total_; }

  // The latency that the fraction `share` of the records did not exceed. It may
  // be up to 1% too high. Zero if there are no records.
  Millis Percentile(double share) const {
    const auto rank =
        static_cast<uint64_t>(std::ceil(share * static_cast<double>(total_)));
    uint64_t seen = 0;
    for (size_t bucket = 0; bucket < counts_.size(); ++bucket) {
      seen += counts_[bucket];
      if (seen >= rank) {
        return std::min(longest_, kSmallest * std::pow(kGrowth, bucket));
      }
    }
    return longest_;
  }

 private:
  // Bucket i holds the latencies up to kSmallest × kGrowth^i.
  static constexpr Millis kSmallest{1e-3};
  static constexpr double kGrowth = 1.01;

  std::vector<uint64_t> counts_;
  uint64_t total_ = 0;
  Millis longest_{0};
};

}  // namespace airlane
