#include "client/load/load_report.h"

#include <bit>

namespace airlane {
namespace {

constexpr double kMostIntervals = 200;

}  // namespace

Timeline::Interval& Timeline::At(Seconds time) {
  for (; time / width_ >= kMostIntervals; width_ *= 2) {
    std::vector<Interval> halved((intervals_.size() + 1) / 2);
    for (size_t i = 0; i < intervals_.size(); ++i) {
      halved[i / 2].latency.Merge(intervals_[i].latency);
      halved[i / 2].completed += intervals_[i].completed;
      halved[i / 2].failed += intervals_[i].failed;
    }
    intervals_ = std::move(halved);
  }
  const auto index = static_cast<size_t>(time / width_);
  if (intervals_.size() <= index) intervals_.resize(index + 1);
  return intervals_[index];
}

void LoadReport::RecordPath(Seconds now, Seconds waited, const Path& path) {
  Timeline::Interval& interval = timeline.At(now);
  ++completed;
  ++interval.completed;
  ++statuses[static_cast<size_t>(path.status)];
  if (path.status == PathStatus::kSuperseded) return;
  latency.Record(waited);
  interval.latency.Record(waited);
  expansions += path.expansions;
  ++searches_by_size[static_cast<size_t>(std::bit_width(path.expansions))];
}

void LoadReport::RecordFailure(Seconds now, Seconds waited,
                               const absl::Status& why, uint64_t paths) {
  Timeline::Interval& interval = timeline.At(now);
  failed += paths;
  interval.failed += paths;
  errors[why.code()] += paths;
  first_messages.try_emplace(why.code(), why.message());
  if (!absl::IsDeadlineExceeded(why)) return;
  latency.Record(waited, paths);
  interval.latency.Record(waited, paths);
}

}  // namespace airlane
