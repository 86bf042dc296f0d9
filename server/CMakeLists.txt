# What needs no gRPC, so that it builds and is tested under the sanitizers too.
airlane_library(airlane_server_core
  SOURCES agent_searches.cc bakery.cc executor.cc follower.cc live_world.cc log.cc map_store.cc
          metrics.cc opening_watch.cc registry.cc registry_creation.cc registry_maps.cc
          store/data_directory.cc store/disk_reserve.cc store/sqlite.cc tick_backlog.cc
          tick_session.cc tick_updates.cc tokens.cc traffic.cc worker_pool.cc world_log.cc
  USES airlane::engine absl::node_hash_map nlohmann_json::nlohmann_json OpenSSL::Crypto
       prometheus-cpp::core spdlog::spdlog SQLite::SQLite3)

if(AIRLANE_ENGINE_ONLY)
  return()
endif()

foreach(part keys maps replicas worlds)
  file(READ store/redis_steps/${part}.lua steps)
  string(APPEND redis_script "${steps}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS store/redis_steps/${part}.lua)
endforeach()
configure_file(store/redis_script.h.in generated/server/store/redis_script.h @ONLY)

airlane_library(airlane_stores
  SOURCES store/redis.cc store/redis_handshake.cc store/redis_link.cc store/redis_options.cc
          store/redis_store.cc store/replica_name.cc store/sqlite_store.cc
  USES airlane_server_core airlane_wire OpenSSL::SSL PkgConfig::hiredis)
target_include_directories(airlane_stores SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

airlane_program(airlane-server
  SOURCES backup_service.cc bake_service.cc call_queue.cc describe.cc flags.cc inspection_service.cc
          main.cc map_service.cc metrics_endpoint.cc obstacle_service.cc path_service.cc
          reflection_service.cc rpc_method.cc server.cc setting_sources.cc spatial_service.cc
          tick_reader.cc tick_service.cc tls.cc world_service.cc
  USES airlane_grpc_proto airlane_stores civetweb::civetweb-cpp CLI11::CLI11 PkgConfig::toml
       prometheus-cpp::pull)
