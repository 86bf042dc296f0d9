#pragma once

#include <memory>

#include "server/call_queue.h"
#include "server/metrics.h"
#include "server/registry.h"
#include "server/worker_pool.h"

namespace airlane {

// Serves airlane.v1.PathService. The queue's thread hands calls to the worker
// pool, and the worker that ends a call's last task sends the reply.
class PathService {
 public:
  PathService(grpc::ServerBuilder& builder, CallQueue& queue,
              const Registry& registry, WorkerPool& pool, Metrics& metrics);
  ~PathService();

  // Call once the gRPC server has started.
  void Start();

 private:
  struct Shared;
  template <typename Rpc>
  class Call;

  std::unique_ptr<Shared> shared_;
};

}  // namespace airlane
