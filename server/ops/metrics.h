// Counts and times what the server does. docs/metrics.md lists the series.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <string>

#include "engine/runtime/observer.h"

namespace prometheus {
class Counter;
class Gauge;
class Histogram;
class Registry;
template <typename T>
class Family;
}  // namespace prometheus

namespace airlane {

// Thread-safe.
class Metrics final : public Observer {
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

  void Log(Severity severity, absl::string_view message) override;
  void RecordQueueWait(Time time) override;
  void RecordPath(const Path& path) override;
  void RecordQuery(const SpatialQuery& query) override;
  void RecordAvoidance(size_t agents) override;
  void RecordEdits(std::span<const Edit> edits,
                   const EditResult& result) override;
  void RecordExpiry(size_t obstacles, const EditResult& result) override;
  void RecordLapsedLease() override;
  void RecordStoreWrite(const absl::Status& status, Time time) override;
  void RecordReplay(size_t updates) override;
  void RecordTick(Time time) override;
  void RecordRefusedRequest() override;
  void RecordBlockedPath() override;
  void CountStreams(int change) override;
  void CountTrackedPaths(int change) override;
  void OnThreadStart(const char* name) override;
  void OnLongSearchEnd() override;

  void SetStoreUp(bool is_up);
  void SetCredentialsStale(bool is_stale);

  const std::shared_ptr<prometheus::Registry>& registry() const {
    return registry_;
  }

 private:
  void AddStoreSeries();
  void RecordRebuild(const EditResult& result);

  std::shared_ptr<prometheus::Registry> registry_;
  prometheus::Family<prometheus::Histogram>& request_time_;
  prometheus::Histogram& queue_wait_;
  prometheus::Histogram& search_time_;
  prometheus::Histogram& expansions_;
  prometheus::Histogram& rebuild_time_;
  prometheus::Counter& rebuilt_chunks_;
  prometheus::Histogram& tick_time_;
  prometheus::Counter& refused_requests_;
  prometheus::Counter& blocked_paths_;
  prometheus::Counter& lapsed_leases_;
  prometheus::Gauge& streams_;
  prometheus::Gauge& tracked_paths_;
  prometheus::Gauge& credentials_stale_;
  std::array<prometheus::Counter*, kPathStatusCount> paths_{};
  std::array<prometheus::Counter*, std::variant_size_v<Edit>> edits_{};
  prometheus::Counter* expiries_ = nullptr;
  std::array<prometheus::Counter*, std::variant_size_v<SpatialQuery>>
      queries_{};
  prometheus::Counter* avoidance_agents_ = nullptr;
  prometheus::Histogram* store_write_time_ = nullptr;
  prometheus::Counter* store_failures_ = nullptr;
  prometheus::Counter* store_conflicts_ = nullptr;
  prometheus::Counter* replayed_updates_ = nullptr;
  prometheus::Gauge* store_up_ = nullptr;
};

}  // namespace airlane
