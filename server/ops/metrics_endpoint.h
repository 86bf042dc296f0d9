// The HTTP server for Prometheus and for readiness probes.
#pragma once

#include <prometheus/exposer.h>

#include <memory>

#include "absl/status/statusor.h"
#include "engine/runtime/runtime_core.h"
#include "server/ops/metrics.h"
#include "server/process/listen_address.h"
#include "server/worlds/bake_queue.h"

namespace airlane {

// Serves /metrics and /ready. Gauges of the runtime's state are read at each
// scrape, so they cannot drift. The arguments of Start() must outlive it.
class MetricsEndpoint {
 public:
  static absl::StatusOr<std::unique_ptr<MetricsEndpoint>> Start(
      const ListenAddress& address, const Metrics& metrics,
      RuntimeCore& runtime, const BakeQueue& bakes);

  // Sets what /ready answers, for the whole process: 200 or 503.
  static void SetReady(bool ready);

  int port() const { return exposer_->GetListeningPorts().front(); }

 private:
  MetricsEndpoint() = default;

  std::shared_ptr<prometheus::Collectable> gauges_;
  std::unique_ptr<prometheus::Exposer> exposer_;
};

}  // namespace airlane
