#include "server/ops/metrics.h"

#include <malloc.h>
#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <pthread.h>

#include <utility>

#include "server/ops/log.h"

namespace airlane {
namespace {

using Buckets = prometheus::Histogram::BucketBoundaries;

Buckets TimeBuckets() {
  return {10e-6,  25e-6, 50e-6, 100e-6, 250e-6, 500e-6, 1e-3,
          2.5e-3, 5e-3,  10e-3, 25e-3,  50e-3,  0.1,    0.25,
          0.5,    1,     2.5,   5,      10};
}

Buckets ExpansionBuckets() {
  return {0, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10'000, 100'000};
}

double Seconds(std::chrono::nanoseconds time) {
  return std::chrono::duration<double>(time).count();
}

auto& Histograms(prometheus::Registry& registry, const char* name,
                 const char* help) {
  return prometheus::BuildHistogram().Name(name).Help(help).Register(registry);
}

auto& Counters(prometheus::Registry& registry, const char* name,
               const char* help) {
  return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
}

auto& Gauges(prometheus::Registry& registry, const char* name,
             const char* help) {
  return prometheus::BuildGauge().Name(name).Help(help).Register(registry);
}

}  // namespace

Metrics::Method::Method(Metrics& metrics, std::string name)
    : family_(metrics.request_time_), name_(std::move(name)) {
  SeriesFor(absl::StatusCode::kOk);
}

prometheus::Histogram& Metrics::Method::SeriesFor(absl::StatusCode code) {
  std::atomic<prometheus::Histogram*>& series =
      by_code_.at(static_cast<size_t>(code));
  // Two threads may both add it; the family gives them the same one.
  if (series == nullptr) {
    series = &family_.Add(
        {{"method", name_}, {"code", absl::StatusCodeToString(code)}},
        TimeBuckets());
  }
  return *series;
}

void Metrics::Method::Record(absl::StatusCode code,
                             std::chrono::nanoseconds time) {
  SeriesFor(code).Observe(Seconds(time));
}

Metrics::Metrics()
    : registry_(std::make_shared<prometheus::Registry>()),
      request_time_(Histograms(
          *registry_, "airlane_request_duration_seconds",
          "Time from a call's arrival to its reply, failures included.")),
      queue_wait_(Histograms(*registry_, "airlane_queue_wait_seconds",
                             "Time that a search waited for a worker.")
                      .Add({}, TimeBuckets())),
      search_time_(Histograms(*registry_, "airlane_search_duration_seconds",
                              "Time that a worker spent on a search.")
                       .Add({}, TimeBuckets())),
      expansions_(Histograms(*registry_, "airlane_search_expansions",
                             "Boxes that a search expanded.")
                      .Add({}, ExpansionBuckets())),
      rebuild_time_(Histograms(*registry_, "airlane_rebuild_duration_seconds",
                               "Time that an obstacle update took to rebuild.")
                        .Add({}, TimeBuckets())),
      rebuilt_chunks_(Counters(*registry_, "airlane_rebuilt_chunks_total",
                               "Chunks that obstacle updates rebuilt.")
                          .Add({})),
      tick_time_(Histograms(*registry_, "airlane_tick_duration_seconds",
                            "Time to apply a tick and queue its requests.")
                     .Add({}, TimeBuckets())),
      refused_requests_(Counters(*registry_,
                                 "airlane_refused_stream_requests_total",
                                 "Path requests on streams that found no room.")
                            .Add({})),
      blocked_paths_(Counters(*registry_, "airlane_blocked_paths_total",
                              "Tracked paths that were reported blocked.")
                         .Add({})),
      lapsed_leases_(Counters(*registry_, "airlane_lapsed_leases_total",
                              "Worlds deleted because their lease ran out.")
                         .Add({})),
      streams_(
          Gauges(*registry_, "airlane_streams", "Open tick streams.").Add({})),
      tracked_paths_(Gauges(*registry_, "airlane_tracked_paths",
                            "Paths that streams are tracking.")
                         .Add({})),
      credentials_stale_(
          Gauges(*registry_, "airlane_credentials_stale",
                 "1 while the files of tokens or certificates are wrong.")
              .Add({})) {
  auto& paths = Counters(*registry_, "airlane_paths_total",
                         "Path queries answered, by status.");
  for (size_t i = 0; i < paths_.size(); ++i) {
    paths_[i] = &paths.Add(
        {{"status", std::string(ToString(static_cast<PathStatus>(i)))}});
  }
  auto& edits = Counters(*registry_, "airlane_obstacle_updates_total",
                         "Obstacle updates applied, by operation.");
  const auto operation = [&](const char* name) {
    return &edits.Add({{"operation", name}});
  };
  // In the order of Edit.
  edits_ = std::array{operation("add"),
                      operation("move"),
                      operation("remove"),
                      operation("change"),
                      operation("register_shape"),
                      operation("remove_shape"),
                      operation("set_body"),
                      operation("remove_body"),
                      operation("add_zone"),
                      operation("move_zone"),
                      operation("remove_zone")};
  expiries_ = operation("expire");

  auto& queries = prometheus::BuildCounter()
                      .Name("airlane_spatial_queries_total")
                      .Help("Spatial queries answered.")
                      .Register(*registry_);
  const auto kind = [&](const char* name) {
    return &queries.Add({{"kind", name}});
  };
  // In the order of SpatialQuery.
  queries_ = std::array{kind("cast"),
                        kind("is_free"),
                        kind("nearest_free"),
                        kind("can_reach"),
                        kind("path_length"),
                        kind("random_points"),
                        kind("nearest_footholds"),
                        kind("landing_places"),
                        kind("distance_field")};
  avoidance_agents_ = &prometheus::BuildCounter()
                           .Name("airlane_avoidance_agents_total")
                           .Help("Velocities that avoidance has given.")
                           .Register(*registry_)
                           .Add({});
  AddStoreSeries();
}

void Metrics::AddStoreSeries() {
  const auto counter = [&](const char* name, const char* help) {
    return &Counters(*registry_, name, help).Add({});
  };
  store_write_time_ =
      &Histograms(*registry_, "airlane_store_write_duration_seconds",
                  "Time that an update waited for the store.")
           .Add({}, TimeBuckets());
  store_failures_ = counter("airlane_store_failures_total",
                            "Updates that the store could not take.");
  store_conflicts_ =
      counter("airlane_store_conflicts_total",
              "Updates redone because another replica was first.");
  replayed_updates_ = counter("airlane_replayed_updates_total",
                              "Updates taken in from other replicas.");
  store_up_ = &Gauges(*registry_, "airlane_store_up",
                      "0 while a shared store is out of reach or full.")
                   .Add({});
  SetStoreUp(true);
}

void Metrics::RecordStoreWrite(const absl::Status& status,
                               std::chrono::nanoseconds time) {
  store_write_time_->Observe(Seconds(time));
  if (absl::IsAborted(status)) store_conflicts_->Increment();
  if (absl::IsUnavailable(status)) store_failures_->Increment();
}

void Metrics::RecordReplay(size_t updates) {
  replayed_updates_->Increment(static_cast<double>(updates));
}

void Metrics::SetStoreUp(bool is_up) { store_up_->Set(is_up ? 1 : 0); }

void Metrics::SetCredentialsStale(bool is_stale) {
  credentials_stale_.Set(is_stale ? 1 : 0);
}

void Metrics::Log(Severity severity, absl::string_view message) {
  airlane::Log(severity, message);
}

void Metrics::OnThreadStart(const char* name) {
  pthread_setname_np(pthread_self(), name);
}

// The allocator would otherwise keep what the search has freed.
void Metrics::OnLongSearchEnd() { malloc_trim(0); }

void Metrics::RecordQueueWait(std::chrono::nanoseconds time) {
  queue_wait_.Observe(Seconds(time));
}

void Metrics::RecordPath(const Path& path) {
  paths_[static_cast<size_t>(path.status)]->Increment();
  if (path.status == PathStatus::kInvalid ||
      path.status == PathStatus::kSuperseded) {
    return;
  }
  search_time_.Observe(Seconds(path.search_time));
  expansions_.Observe(path.expansions);
}

void Metrics::RecordQuery(const SpatialQuery& query) {
  queries_[query.index()]->Increment();
}

void Metrics::RecordAvoidance(size_t agents) {
  avoidance_agents_->Increment(static_cast<double>(agents));
}

void Metrics::RecordEdits(std::span<const Edit> edits,
                          const EditResult& result) {
  auto refused = result.refused.begin();
  for (size_t i = 0; i < edits.size(); ++i) {
    if (refused != result.refused.end() && refused->index == i) {
      ++refused;
    } else {
      edits_[edits[i].index()]->Increment();
    }
  }
  RecordRebuild(result);
}

void Metrics::RecordExpiry(size_t obstacles, const EditResult& result) {
  expiries_->Increment(static_cast<double>(obstacles));
  RecordRebuild(result);
}

void Metrics::RecordLapsedLease() { lapsed_leases_.Increment(); }

void Metrics::RecordTick(std::chrono::nanoseconds time) {
  tick_time_.Observe(Seconds(time));
}

void Metrics::RecordRefusedRequest() { refused_requests_.Increment(); }
void Metrics::RecordBlockedPath() { blocked_paths_.Increment(); }
void Metrics::CountStreams(int change) { streams_.Increment(change); }
void Metrics::CountTrackedPaths(int change) {
  tracked_paths_.Increment(change);
}

void Metrics::RecordRebuild(const EditResult& result) {
  rebuild_time_.Observe(Seconds(result.rebuild_time));
  rebuilt_chunks_.Increment(static_cast<double>(result.rebuilt_chunks));
}

}  // namespace airlane
