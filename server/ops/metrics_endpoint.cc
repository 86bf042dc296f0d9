#include "server/ops/metrics_endpoint.h"

#include <CivetServer.h>

#include <atomic>
#include <exception>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"

namespace airlane {
namespace {

// Global, because CivetWeb's callbacks have no place for our own state.
std::atomic<bool> is_ready = false;

// Answers /ready. Returns 0 for any other path, which CivetWeb then handles.
int AnswerProbe(mg_connection* connection) {
  const char* path = mg_get_request_info(connection)->local_uri;
  if (path == nullptr || absl::string_view(path) != "/ready") return 0;
  const bool ready = is_ready;
  mg_printf(connection,
            "HTTP/1.1 %s\r\nContent-Length: 0\r\nConnection: close\r\n\r\n",
            ready ? "200 OK" : "503 Service Unavailable");
  return ready ? 200 : 503;
}

class Gauges : public prometheus::Collectable {
 public:
  Gauges(RuntimeCore& runtime, const BakeQueue& bakes)
      : registry_(runtime.registry()), pool_(runtime.pool()), bakes_(bakes) {}

  std::vector<prometheus::MetricFamily> Collect() const override {
    prometheus::Registry scrape;
    const auto family = [&](const char* name, const char* help) -> auto& {
      return AddFamily(prometheus::BuildGauge(), name, help, scrape);
    };
    const auto gauge = [&](const char* name, const char* help, size_t value) {
      family(name, help).Add({}).Set(static_cast<double>(value));
    };

    const WorkerPool::Load load = pool_.load();
    gauge("airlane_queue_depth", "Searches waiting for a worker.",
          load.queued_tasks);
    gauge("airlane_queue_capacity", "The most searches that may wait.",
          load.capacity);
    gauge("airlane_busy_workers", "Workers that are searching.",
          load.busy_workers);
    gauge("airlane_workers", "Search workers.", load.workers);
    AddFamily(prometheus::BuildCounter(), "airlane_worker_busy_seconds_total",
              "Time that the workers have spent on work of any kind.", scrape)
        .Add({})
        .Increment(std::chrono::duration<double>(load.busy_time).count());

    // A map that has been replaced still counts under its name while a world
    // uses it.
    auto& memory =
        family("airlane_map_memory_bytes", "Memory that a loaded map takes.");
    std::set<std::pair<std::string, std::string>> counted;
    const auto count = [&](const MapInfo& map) {
      if (!counted.emplace(map.name, map.content_hash).second) return;
      memory.Add({{"map", map.name}})
          .Increment(static_cast<double>(map.memory_bytes));
    };
    const std::vector<MapInfo> maps = registry_.maps().List();
    for (const MapInfo& map : maps) count(map);
    const std::vector<LiveWorldPtr> worlds = registry_.ListWorlds();
    size_t obstacles = 0;
    size_t bodies = 0;
    size_t zones = 0;
    for (const LiveWorldPtr& world : worlds) {
      count(world->map());
      const SnapshotPtr snapshot = world->snapshot();
      obstacles += snapshot->obstacles().size();
      bodies += snapshot->contents().bodies.size();
      zones += snapshot->contents().zones.size();
    }
    gauge("airlane_map_memory_budget_bytes",
          "The most that loaded maps may take.",
          registry_.maps().budget_bytes());
    gauge("airlane_bodies", "Bodies in all worlds.", bodies);
    gauge("airlane_zones", "Zones in all worlds.", zones);
    gauge("airlane_maps", "Maps that worlds can be created from.", maps.size());
    const auto unready = bakes_.Unready();
    const auto baking =
        static_cast<size_t>(std::ranges::count_if(unready, [](const auto& map) {
          return map.second.state == MapState::kBaking;
        }));
    gauge("airlane_baking_maps", "Bakes that are arriving, waiting or running.",
          baking);
    gauge("airlane_failed_maps", "Names whose latest bake failed.",
          unready.size() - baking);
    gauge("airlane_worlds", "Live worlds.", worlds.size());
    gauge("airlane_unloadable_worlds",
          "Stored worlds that could not be loaded.",
          registry_.unloadable_worlds());
    gauge("airlane_obstacles", "Obstacles in all worlds.", obstacles);
    family("airlane_build_info", "Always 1; the label gives the release.")
        .Add({{"version", AIRLANE_VERSION}})
        .Set(1);
    return scrape.Collect();
  }

 private:
  const Registry& registry_;
  const WorkerPool& pool_;
  const BakeQueue& bakes_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<MetricsEndpoint>> MetricsEndpoint::Start(
    const ListenAddress& address, const Metrics& metrics, RuntimeCore& runtime,
    const BakeQueue& bakes) {
  std::unique_ptr<MetricsEndpoint> endpoint(new MetricsEndpoint());
  endpoint->gauges_ = std::make_shared<Gauges>(runtime, bakes);
  constexpr size_t kThreads = 4;
  CivetCallbacks callbacks;
  callbacks.begin_request = AnswerProbe;
  try {
    endpoint->exposer_ = std::make_unique<prometheus::Exposer>(
        address.ToString(), kThreads, &callbacks);
  } catch (const std::exception& error) {
    return absl::UnavailableError(absl::StrCat(
        "cannot serve metrics on ", address.ToString(), ": ", error.what()));
  }
  endpoint->exposer_->RegisterCollectable(metrics.registry());
  endpoint->exposer_->RegisterCollectable(endpoint->gauges_);
  return endpoint;
}

void MetricsEndpoint::SetReady(bool ready) { is_ready = ready; }

}  // namespace airlane
