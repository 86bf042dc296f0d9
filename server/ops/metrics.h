// Counts and times what the server does. docs/metrics.md lists the series.
#pragma once

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <array>
#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "engine/runtime/observer.h"

namespace airlane {

// Adds a family of series to `registry`. `builder` gives their type.
template <typename Builder>
auto& AddFamily(Builder builder, const char* name, const char* help,
                prometheus::Registry& registry) {
  return builder.Name(name).Help(help).Register(registry);
}

// Turns the runtime's events into Prometheus series and log lines. Thread-safe.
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
  void RecordQueueWait(Time time) override { Observe(queue_wait_, time); }
  void RecordPath(const Path& path) override;
  void RecordQuery(const SpatialQuery& query) override;
  void RecordAvoidance(size_t agents) override;
  void RecordEdits(std::span<const Edit> edits,
                   const EditResult& result) override;
  void RecordExpiry(size_t obstacles, const EditResult& result) override;
  void RecordLapsedLease() override { lapsed_leases_.Increment(); }
  void RecordStoreWrite(const absl::Status& status, Time time) override;
  void RecordReplay(size_t updates) override;
  void RecordTick(Time time) override { Observe(tick_time_, time); }
  void RecordRefusedRequest() override { refused_requests_.Increment(); }
  void RecordBlockedPath() override { blocked_paths_.Increment(); }
  void RecordAgentStep(Time time) override { Observe(agent_step_time_, time); }
  void CountAgents(AgentState state, int change) override {
    agents_.at(static_cast<size_t>(state))->Increment(change);
  }
  void CountStreams(int change) override { streams_.Increment(change); }
  void CountTrackedPaths(int change) override { tracked_.Increment(change); }
  void OnThreadStart(const char* name) override;
  void OnLongSearchEnd() override;

  void SetStoreUp(bool is_up) { store_up_.Set(is_up ? 1 : 0); }
  void SetCredentialsStale(bool stale) { stale_files_.Set(stale ? 1 : 0); }

  const std::shared_ptr<prometheus::Registry>& registry() const {
    return registry_;
  }

 private:
  using Buckets = prometheus::Histogram::BucketBoundaries;

  static Buckets TimeBuckets();
  static std::vector<std::string> StatusNames();
  static void Observe(prometheus::Histogram& histogram, Time time);
  void RecordRebuild(const EditResult& result);

  // Each of these registers a series that has no labels.
  prometheus::Counter& Counter(const char* name, const char* help);
  prometheus::Gauge& Gauge(const char* name, const char* help);
  prometheus::Histogram& Histogram(const char* name, const char* help,
                                   const Buckets& buckets = TimeBuckets());

  // Registers one counter for each of the label's values.
  std::vector<prometheus::Counter*> Counters(
      const char* name, const char* help, const char* label,
      const std::vector<std::string>& values);
  std::vector<prometheus::Gauge*> AgentGauges();

  std::shared_ptr<prometheus::Registry> registry_;

  // A scrape lists the series of each type in this order.
  prometheus::Family<prometheus::Histogram>& request_time_;
  prometheus::Histogram& queue_wait_ = Histogram(
      "airlane_queue_wait_seconds", "Time that a search waited for a worker.");
  prometheus::Histogram& search_time_ =
      Histogram("airlane_search_duration_seconds",
                "Time that a worker spent on a search.");
  prometheus::Histogram& expansions_ = Histogram(
      "airlane_search_expansions", "Boxes that a search expanded.",
      {0, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10'000, 100'000});
  prometheus::Histogram& rebuild_time_ =
      Histogram("airlane_rebuild_duration_seconds",
                "Time that an obstacle update took to rebuild.");
  prometheus::Histogram& tick_time_ =
      Histogram("airlane_tick_duration_seconds",
                "Time to apply a tick and queue its requests.");
  prometheus::Histogram& agent_step_time_ =
      Histogram("airlane_agent_step_duration_seconds",
                "Time to move a stream's agents, with their searches.");
  prometheus::Histogram& store_write_time_ =
      Histogram("airlane_store_write_duration_seconds",
                "Time that an update waited for the store.");
  prometheus::Counter& rebuilt_chunks_ = Counter(
      "airlane_rebuilt_chunks_total", "Chunks that obstacle updates rebuilt.");
  prometheus::Counter& refused_requests_ =
      Counter("airlane_refused_stream_requests_total",
              "Path requests on streams that found no room.");
  prometheus::Counter& blocked_paths_ =
      Counter("airlane_blocked_paths_total",
              "Tracked paths that were reported blocked.");
  prometheus::Counter& lapsed_leases_ =
      Counter("airlane_lapsed_leases_total",
              "Worlds deleted because their lease ran out.");
  // In the order of PathStatus.
  std::vector<prometheus::Counter*> paths_ =
      Counters("airlane_paths_total", "Path queries answered, by status.",
               "status", StatusNames());
  // In the order of Edit, and then one for obstacles that expire.
  std::vector<prometheus::Counter*> edits_ =
      Counters("airlane_obstacle_updates_total",
               "Obstacle updates applied, by operation.", "operation",
               {"add",         "move",           "remove",
                "change",      "register_shape", "remove_shape",
                "set_body",    "remove_body",    "add_zone",
                "move_zone",   "remove_zone",    "add_part",
                "move_part",   "remove_part",    "add_hole",
                "remove_hole", "add_link",       "switch_link",
                "remove_link", "set_streaming",  "set_clock",
                "expire"});
  static_assert(std::variant_size_v<Edit> == 21, "Name the new edit above.");
  // In the order of SpatialQuery.
  std::vector<prometheus::Counter*> queries_ = Counters(
      "airlane_spatial_queries_total", "Spatial queries answered.", "kind",
      {"cast", "is_free", "nearest_free", "can_reach", "path_length",
       "random_points", "nearest_footholds", "landing_places", "distance_field",
       "cover", "vantage"});
  static_assert(std::variant_size_v<SpatialQuery> == 11, "Name the new query.");
  prometheus::Counter& avoidance_agents_ = Counter(
      "airlane_avoidance_agents_total", "Velocities that avoidance has given.");
  prometheus::Counter& store_failures_ = Counter(
      "airlane_store_failures_total", "Updates that the store could not take.");
  prometheus::Counter& store_conflicts_ =
      Counter("airlane_store_conflicts_total",
              "Updates redone because another replica was first.");
  prometheus::Counter& replayed_updates_ =
      Counter("airlane_replayed_updates_total",
              "Updates taken in from other replicas.");
  prometheus::Gauge& streams_ = Gauge("airlane_streams", "Open tick streams.");
  prometheus::Gauge& tracked_ =
      Gauge("airlane_tracked_paths", "Paths that streams are tracking.");
  std::vector<prometheus::Gauge*> agents_ =
      AgentGauges();  // In the order of AgentState.
  prometheus::Gauge& stale_files_ =
      Gauge("airlane_credentials_stale",
            "1 while the files of tokens or certificates are wrong.");
  prometheus::Gauge& store_up_ = Gauge(
      "airlane_store_up", "0 while a shared store is out of reach or full.");
};

}  // namespace airlane
