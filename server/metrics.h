// Counts and times what the server does. docs/metrics.md lists the series.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "engine/search/path.h"
#include "engine/world/edit.h"

namespace prometheus {
class Counter;
class Histogram;
class Registry;
template <typename T>
class Family;
}  // namespace prometheus

namespace airlane {

// Thread-safe.
class Metrics {
 public:
  // The latency of one RPC method, by status code.
  class Method {
   public:
    Method(Metrics& metrics, std::string name);

    const std::string& name() const { return name_; }
    void Record(absl::StatusCode code, std::chrono::nanoseconds time);

   private:
    prometheus::Histogram& SeriesFor(absl::StatusCode code);

    prometheus::Family<prometheus::Histogram>& family_;
    std::string name_;
    std::array<std::atomic<prometheus::Histogram*>, 17> by_code_{};
  };

  Metrics();

  void RecordQueueWait(std::chrono::nanoseconds time);
  void RecordPath(const Path& path);
  void RecordEdit(const Edit& edit, const EditResult& result);

  const std::shared_ptr<prometheus::Registry>& registry() const {
    return registry_;
  }

 private:
  std::shared_ptr<prometheus::Registry> registry_;
  prometheus::Family<prometheus::Histogram>& request_time_;
  prometheus::Histogram& queue_wait_;
  prometheus::Histogram& search_time_;
  prometheus::Histogram& expansions_;
  prometheus::Histogram& rebuild_time_;
  prometheus::Counter& rebuilt_chunks_;
  std::array<prometheus::Counter*, kPathStatusCount> paths_{};
  std::array<prometheus::Counter*, std::variant_size_v<Edit>> edits_{};
};

}  // namespace airlane
