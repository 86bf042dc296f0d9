// The services whose calls run on the worker pool. The queue's thread hands a
// call over, and the worker that ends its last task sends the reply.
#pragma once

#include <memory>

#include "server/call_queue.h"
#include "server/registry.h"
#include "server/rpc_method.h"
#include "server/worker_pool.h"

namespace airlane {

struct PoolAccess {
  CallQueue& queue;
  Registry& registry;
  WorkerPool& pool;
  Reception reception;
};

class PooledService {
 public:
  virtual ~PooledService() = default;

  // Call once the gRPC server has started.
  virtual void Start() = 0;
};

// Each registers itself with the builder.
std::unique_ptr<PooledService> MakePathService(grpc::ServerBuilder& builder,
                                               const PoolAccess& access);
std::unique_ptr<PooledService> MakeSpatialService(grpc::ServerBuilder& builder,
                                                  const PoolAccess& access);

std::unique_ptr<PooledService> MakeInspectionService(
    grpc::ServerBuilder& builder, const PoolAccess& access);

}  // namespace airlane
