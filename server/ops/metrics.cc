#include "server/ops/metrics.h"

#include <malloc.h>
#include <pthread.h>

#include <utility>

#include "server/ops/log.h"

namespace airlane {

Metrics::Buckets Metrics::TimeBuckets() {
  return {10e-6,  25e-6, 50e-6, 100e-6, 250e-6, 500e-6, 1e-3,
          2.5e-3, 5e-3,  10e-3, 25e-3,  50e-3,  0.1,    0.25,
          0.5,    1,     2.5,   5,      10};
}

std::vector<std::string> Metrics::StatusNames() {
  std::vector<std::string> names(kPathStatusCount);
  for (size_t i = 0; i < names.size(); ++i) {
    names[i] = std::string(ToString(static_cast<PathStatus>(i)));
  }
  return names;
}

void Metrics::Observe(prometheus::Histogram& histogram, Time time) {
  histogram.Observe(std::chrono::duration<double>(time).count());
}

prometheus::Counter& Metrics::Counter(const char* name, const char* help) {
  return AddFamily(prometheus::BuildCounter(), name, help, *registry_).Add({});
}

prometheus::Gauge& Metrics::Gauge(const char* name, const char* help) {
  return AddFamily(prometheus::BuildGauge(), name, help, *registry_).Add({});
}

prometheus::Histogram& Metrics::Histogram(const char* name, const char* help,
                                          const Buckets& buckets) {
  return AddFamily(prometheus::BuildHistogram(), name, help, *registry_)
      .Add({}, buckets);
}

std::vector<prometheus::Counter*> Metrics::Counters(
    const char* name, const char* help, const char* label,
    const std::vector<std::string>& values) {
  auto& family = AddFamily(prometheus::BuildCounter(), name, help, *registry_);
  std::vector<prometheus::Counter*> counters(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    counters[i] = &family.Add({{label, values[i]}});
  }
  return counters;
}

std::vector<prometheus::Gauge*> Metrics::AgentGauges() {
  auto& family =
      AddFamily(prometheus::BuildGauge(), "airlane_agents",
                "Agents, by their state after their last step.", *registry_);
  std::vector<prometheus::Gauge*> gauges(kAgentStateCount);
  for (size_t i = 0; i < gauges.size(); ++i) {
    gauges[i] = &family.Add(
        {{"state", std::string(ToString(static_cast<AgentState>(i)))}});
  }
  return gauges;
}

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

void Metrics::Method::Record(absl::StatusCode code, Time time) {
  Observe(SeriesFor(code), time);
}

Metrics::Metrics()
    : registry_(std::make_shared<prometheus::Registry>()),
      request_time_(AddFamily(
          prometheus::BuildHistogram(), "airlane_request_duration_seconds",
          "Time from a call's arrival to its reply, failures included.",
          *registry_)) {
  SetStoreUp(true);
}

void Metrics::RecordStoreWrite(const absl::Status& status, Time time) {
  Observe(store_write_time_, time);
  if (absl::IsAborted(status)) store_conflicts_.Increment();
  if (absl::IsUnavailable(status)) store_failures_.Increment();
}

void Metrics::RecordReplay(size_t updates) {
  replayed_updates_.Increment(static_cast<double>(updates));
}

void Metrics::Log(Severity severity, absl::string_view message) {
  airlane::Log(severity, message);
}

void Metrics::OnThreadStart(const char* name) {
  pthread_setname_np(pthread_self(), name);
}

// The allocator would otherwise keep what the search has freed.
void Metrics::OnLongSearchEnd() { malloc_trim(0); }

void Metrics::RecordPath(const Path& path) {
  paths_[static_cast<size_t>(path.status)]->Increment();
  if (path.status == PathStatus::kInvalid ||
      path.status == PathStatus::kSuperseded) {
    return;
  }
  Observe(search_time_, path.search_time);
  expansions_.Observe(path.expansions);
}

void Metrics::RecordQuery(const SpatialQuery& query) {
  queries_[query.index()]->Increment();
}

void Metrics::RecordAvoidance(size_t agents) {
  avoidance_agents_.Increment(static_cast<double>(agents));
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
  edits_.back()->Increment(static_cast<double>(obstacles));
  RecordRebuild(result);
}

void Metrics::RecordRebuild(const EditResult& result) {
  Observe(rebuild_time_, result.rebuild_time);
  rebuilt_chunks_.Increment(static_cast<double>(result.rebuilt_chunks));
}

}  // namespace airlane
