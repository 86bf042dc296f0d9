// The gRPC services. A handler only checks the caller, converts the message,
// and calls the runtime.
#pragma once

#include <grpcpp/impl/service_type.h>

#include <memory>
#include <string>
#include <vector>

#include "server/rpc/call_queue.h"
#include "server/rpc/rpc_method.h"

namespace airlane {

// These run their calls on gRPC's own threads. None of them searches, so an
// update never queues behind a path request.
std::unique_ptr<grpc::Service> MakeMapService(const Dependencies& deps);
std::unique_ptr<grpc::Service> MakeBakeService(const Dependencies& deps);
std::unique_ptr<grpc::Service> MakeWorldService(const Dependencies& deps);
std::unique_ptr<grpc::Service> MakeObstacleService(const Dependencies& deps);
std::unique_ptr<grpc::Service> MakeBackupService(const Dependencies& deps);

// Lists `services`, itself and the health service. gRPC's own reflection
// service cannot refuse a caller that has no token.
std::unique_ptr<grpc::Service> MakeReflectionService(
    std::vector<std::string> services, const Dependencies& deps);

// Registers the path, spatial and inspection services, whose calls run on the
// worker pool. Call the result once the gRPC server has started, and keep it
// until the server has ended.
std::function<void()> AddQueryServices(grpc::ServerBuilder& builder,
                                       CallQueue& queue,
                                       const Dependencies& deps);

}  // namespace airlane
