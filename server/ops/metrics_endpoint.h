#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "engine/runtime/runtime_core.h"
#include "server/ops/metrics.h"
#include "server/process/listen_address.h"
#include "server/worlds/bake_queue.h"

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
      RuntimeCore& runtime, const BakeQueue& bakes);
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
