#pragma once

#include <grpcpp/server_builder.h>

#include <memory>

#include "server/metrics.h"
#include "server/registry.h"
#include "server/worker_pool.h"

namespace airlane {

// Serves airlane.v1.PathService. One thread takes calls from a completion queue
// and hands them to the worker pool, and the worker that ends a call's last
// search sends the reply.
//
// It avoids gRPC's callback API, whose threads in gRPC 1.51 sleep for 100 ms
// after each idle second.
class PathService {
 public:
  PathService(grpc::ServerBuilder& builder, const Registry& registry,
              WorkerPool& pool, Metrics& metrics);

  ~PathService();

  // Call once the gRPC server has started.
  void Start();

  // Waits for the last call to end. Call after shutting the gRPC server down,
  // and before destroying it.
  void Stop();

 private:
  struct Shared;
  template <typename Rpc>
  class Call;

  std::unique_ptr<Shared> shared_;
};

}  // namespace airlane
