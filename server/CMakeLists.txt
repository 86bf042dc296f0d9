# What needs no gRPC, so that it builds and is tested under the sanitizers too.
airlane_library(airlane_server_core
  SOURCES data_directory.cc listen_address.cc log.cc registry.cc worker_pool.cc
  USES airlane::engine spdlog::spdlog)

if(NOT AIRLANE_ENGINE_ONLY)
  airlane_program(airlane-server
    SOURCES describe.cc main.cc map_service.cc metrics.cc metrics_endpoint.cc
            obstacle_service.cc path_service.cc rpc_method.cc server.cc world_service.cc
    USES airlane_server_core airlane_wire CLI11::CLI11 gRPC::grpc++_reflection
         prometheus-cpp::pull)
endif()
