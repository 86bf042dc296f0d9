// The services whose calls run on gRPC's own threads. None of them searches,
// so an update never queues behind a path request.
#pragma once

#include <grpcpp/impl/service_type.h>

#include <memory>

#include "server/metrics.h"
#include "server/registry.h"

namespace airlane {

std::unique_ptr<grpc::Service> MakeMapService(Registry& registry,
                                              Metrics& metrics);
std::unique_ptr<grpc::Service> MakeBakeService(Registry& registry,
                                               Metrics& metrics);
std::unique_ptr<grpc::Service> MakeWorldService(Registry& registry,
                                                Metrics& metrics);
std::unique_ptr<grpc::Service> MakeObstacleService(Registry& registry,
                                                   Metrics& metrics);

}  // namespace airlane
