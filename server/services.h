// The services whose calls run on gRPC's own threads. None of them searches,
// so an update never queues behind a path request.
#pragma once

#include <grpcpp/impl/service_type.h>

#include <memory>
#include <string>
#include <vector>

#include "server/registry.h"
#include "server/rpc_method.h"

namespace airlane {

std::unique_ptr<grpc::Service> MakeMapService(Registry& registry,
                                              const Reception& reception);
std::unique_ptr<grpc::Service> MakeBakeService(Registry& registry,
                                               const Reception& reception);
std::unique_ptr<grpc::Service> MakeWorldService(Registry& registry,
                                                const Reception& reception);
std::unique_ptr<grpc::Service> MakeObstacleService(Registry& registry,
                                                   const Reception& reception);
std::unique_ptr<grpc::Service> MakeBackupService(Registry& registry,
                                                 const Reception& reception);

// gRPC's own cannot ask for a token. This lists `services`, itself and health.
std::unique_ptr<grpc::Service> MakeReflectionService(
    std::vector<std::string> services, const Reception& reception);

}  // namespace airlane
