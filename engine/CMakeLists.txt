# Each folder is a library that lists what it may use. None of them may use gRPC,
# Protocol Buffers, Prometheus, sockets, signals or flags.

airlane_library(airlane_base SOURCES base/*.cc
  USES absl::cleanup absl::function_ref absl::status absl::statusor absl::strings
       absl::synchronization Threads::Threads
  USES_PRIVATELY Boost::context)

# SIMDe is only headers, and no public header includes it, so games do not need it.
find_path(SIMDE_INCLUDE_DIR simde/x86/sse2.h REQUIRED)
target_include_directories(airlane_base SYSTEM PUBLIC $<BUILD_INTERFACE:${SIMDE_INCLUDE_DIR}>)

# Fused multiply-adds would make paths differ between processors. The headers have inline
# arithmetic, and the linker may keep a game's copy of that, so games get the option too.
target_compile_options(airlane_base PUBLIC $<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-ffp-contract=off>)

airlane_library(airlane_geometry SOURCES geometry/*.cc
  USES airlane_base absl::flat_hash_map absl::flat_hash_set absl::str_format glm::glm PkgConfig::qhull)
airlane_library(airlane_octree SOURCES octree/*.cc USES airlane_geometry absl::inlined_vector)
airlane_library(airlane_graph SOURCES graph/*.cc USES airlane_octree)
airlane_library(airlane_surface SOURCES surface/*.cc USES airlane_octree)
airlane_library(airlane_bake SOURCES bake/*.cc USES airlane_graph airlane_surface absl::btree)
airlane_library(airlane_format SOURCES format/*.cc USES airlane_bake PkgConfig::xxhash PkgConfig::zstd)
airlane_library(airlane_world SOURCES world/*.cc USES airlane_bake absl::hash)
airlane_library(airlane_curve SOURCES curve/*.cc USES airlane_world)
airlane_library(airlane_search SOURCES search/*.cc search/*/*.cc USES airlane_curve)
airlane_library(airlane_spatial SOURCES spatial/*.cc spatial/*/*.cc USES airlane_search)
airlane_library(airlane_avoidance SOURCES avoidance/*.cc USES airlane_search)
airlane_library(airlane_agents SOURCES agents/*.cc USES airlane_avoidance airlane_spatial)
airlane_library(airlane_flight SOURCES flight/*.cc USES airlane_agents)
airlane_library(airlane_inspection SOURCES inspect/*.cc USES airlane_world)
airlane_library(airlane_runtime SOURCES runtime/*.cc runtime/*/*.cc
  USES airlane_flight airlane_format airlane_spatial absl::node_hash_map)

add_library(airlane_engine INTERFACE)
target_link_libraries(airlane_engine INTERFACE airlane_inspection airlane_runtime)
add_library(airlane::engine ALIAS airlane_engine)
