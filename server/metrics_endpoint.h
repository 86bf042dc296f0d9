#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "engine/base/listen_address.h"
#include "server/metrics.h"
#include "server/registry.h"
#include "server/worker_pool.h"

namespace prometheus {
class Collectable;
class Exposer;
}  // namespace prometheus

namespace airlane {

// Serves /metrics over HTTP. Gauges are read from the registry and the pool at
// each scrape, so they cannot drift. All three sources must outlive it.
class MetricsEndpoint {
 public:
  static absl::StatusOr<std::unique_ptr<MetricsEndpoint>> Start(
      const ListenAddress& address, const Metrics& metrics,
      const Registry& registry, const WorkerPool& pool);
  ~MetricsEndpoint();

  // Sets what /ready answers, for the whole process: 200 or 503.
  static void SetReady(bool ready);

  int port() const;

 private:
  MetricsEndpoint();

  std::shared_ptr<prometheus::Collectable> gauges_;
  std::unique_ptr<prometheus::Exposer> exposer_;
};

}  // namespace airlane
