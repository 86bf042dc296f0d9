# Sockets and signals, which the command's viewer needs too.
airlane_library(airlane_process SOURCES process/*.cc USES airlane_base)

# What needs no gRPC, so that it builds and is tested under the sanitizers too.
airlane_library(airlane_server_core
  SOURCES access/tokens.cc ops/log.cc ops/metrics.cc store/data_directory.cc store/disk_reserve.cc
          store/sqlite.cc worlds/*.cc
  USES airlane::engine nlohmann_json::nlohmann_json OpenSSL::Crypto prometheus-cpp::core
       spdlog::spdlog SQLite::SQLite3)

if(AIRLANE_ENGINE_ONLY)
  return()
endif()

foreach(part keys maps replicas worlds)
  file(READ store/redis_steps/${part}.lua steps)
  string(APPEND redis_script "${steps}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS store/redis_steps/${part}.lua)
endforeach()
configure_file(store/redis_script.h.in generated/server/store/redis_script.h @ONLY)

airlane_library(airlane_stores SOURCES store/re*.cc store/sqlite_store.cc
  USES airlane_server_core airlane_wire OpenSSL::SSL PkgConfig::hiredis)
target_include_directories(airlane_stores SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

# The viewer uses this too, for a map that it shows with no server.
airlane_library(airlane_inspector SOURCES inspect/*.cc USES airlane::engine airlane_wire)

airlane_program(airlane-server SOURCES *.cc access/tls.cc ops/metrics_endpoint.cc rpc/*.cc
  USES airlane_grpc_proto airlane_inspector airlane_process airlane_stores
       civetweb::civetweb-cpp CLI11::CLI11 PkgConfig::toml
       prometheus-cpp::pull)
