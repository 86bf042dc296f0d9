#include "client/load/latency_histogram.h"

#include <algorithm>
#include <cmath>

namespace airlane {
namespace {

// Bucket i holds the latencies up to kSmallest × kGrowth^i.
constexpr LatencyHistogram::Millis kSmallest(1e-3);
constexpr double kGrowth = 1.01;

}  // namespace

void LatencyHistogram::Record(Millis latency, uint64_t count) {
  const auto bucket = static_cast<size_t>(std::ceil(
      std::log(std::max(1.0, latency / kSmallest)) / std::log(kGrowth)));
  if (counts_.size() <= bucket) counts_.resize(bucket + 1);
  counts_[bucket] += count;
  total_ += count;
  longest_ = std::max(longest_, latency);
}

void LatencyHistogram::Merge(const LatencyHistogram& other) {
  counts_.resize(std::max(counts_.size(), other.counts_.size()));
  for (size_t i = 0; i < other.counts_.size(); ++i) {
    counts_[i] += other.counts_[i];
  }
  total_ += other.total_;
  longest_ = std::max(longest_, other.longest_);
}

LatencyHistogram::Millis LatencyHistogram::Percentile(double share) const {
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

}  // namespace airlane
