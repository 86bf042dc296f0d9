# What needs no gRPC, so that it builds and is tested under the sanitizers too.
airlane_library(airlane_server_core
  SOURCES agent_searches.cc bakery.cc data_directory.cc executor.cc live_world.cc log.cc
          map_store.cc metrics.cc registry.cc tick_session.cc traffic.cc worker_pool.cc
  USES airlane::engine absl::node_hash_map prometheus-cpp::core spdlog::spdlog)

if(NOT AIRLANE_ENGINE_ONLY)
  airlane_program(airlane-server
    SOURCES bake_service.cc call_queue.cc describe.cc inspection_service.cc main.cc map_service.cc
            metrics_endpoint.cc obstacle_service.cc path_service.cc rpc_method.cc server.cc
            spatial_service.cc tick_service.cc world_service.cc
    USES airlane_server_core airlane_wire CLI11::CLI11 gRPC::grpc++_reflection
         prometheus-cpp::pull)
endif()
