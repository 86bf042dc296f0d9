if(AIRLANE_FUZZ)
  airlane_program(airlane-fuzz SOURCES fuzz/main.cc USES airlane_readers -fsanitize=fuzzer)
  return()
endif()

if(NOT AIRLANE_SOURCES)
  find_package(GTest CONFIG REQUIRED)
endif()
include(GoogleTest)

# Few binaries, because linking is slow.
function(airlane_tests name)
  cmake_parse_arguments(ARG "" PREFIX "SOURCES;USES" ${ARGN})
  airlane_program(${name} SOURCES ${ARG_SOURCES} USES airlane_test_support GTest::gmock_main ${ARG_USES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  gtest_discover_tests(${name} TEST_PREFIX "${ARG_PREFIX}" DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

# Apart, because it alone differs from one clone to the next.
airlane_library(airlane_test_folders SOURCES support/folders.cc)
target_compile_definitions(airlane_test_folders PRIVATE
  AIRLANE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" AIRLANE_BINARY_DIR="${PROJECT_BINARY_DIR}")

airlane_library(airlane_test_support
  SOURCES support/crowds.cc support/flight.cc support/jet_course.cc support/oracle.cc support/scenes.cc
          support/schedules.cc support/walking.cc
  USES airlane::engine airlane::steering airlane_test_folders GTest::gmock)

airlane_tests(engine_tests
  SOURCES client/steering_test.cc engine/*.cc)

airlane_tests(agent_tests SOURCES agents/*.cc)

# Apart, so that another compiler can check it quickly.
airlane_tests(pinned_tests SOURCES pinned/*.cc)

airlane_tests(runtime_tests PREFIX Server. SOURCES runtime/*.cc USES airlane::embedded)

# These reach the library only through airlane.h. Windows looks for it beside the program.
airlane_program(c_tests SOURCES c/*.cc USES airlane::c GTest::gmock_main)
gtest_discover_tests(c_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
add_executable(airlane-c-example ../client/examples/c/drones.c)
set_target_properties(airlane-c-example PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
airlane_warnings(airlane-c-example)
target_link_libraries(airlane-c-example PRIVATE airlane::c)
add_test(NAME CApi.Example COMMAND airlane-c-example)
set_tests_properties(CApi.Example PROPERTIES PASS_REGULAR_EXPRESSION "all 20 drones have arrived")

if(NOT AIRLANE_BUILD_PROGRAMS)
  return()
endif()

airlane_tests(server_tests PREFIX Server. SOURCES server/*.cc USES airlane::embedded airlane_server_core)

if(AIRLANE_ENGINE_ONLY)
  return()
endif()

find_library(RECAST Recast REQUIRED)
find_library(DETOUR Detour REQUIRED)
airlane_library(airlane_recast_peer
  SOURCES support/recast_peer.cc
  USES airlane::engine ${RECAST} ${DETOUR})

airlane_library(airlane_live_server
  SOURCES e2e/live_server.cc e2e/process.cc
  USES airlane::client airlane_process airlane_test_support)

airlane_tests(service_tests
  SOURCES client/exports_test.cc client/formats_test.cc client/gltf_test.cc client/import_test.cc
          client/latency_histogram_test.cc
          client/load_report_test.cc client/real_chase_test.cc client/real_levels_test.cc client/real_surfaces_test.cc
          client/real_tactics_test.cc
          client/scene_test.cc client/triangulate_test.cc client/wire_test.cc
          e2e/alterations_test.cc e2e/baking_test.cc e2e/command.cc e2e/command_line_test.cc e2e/flight_test.cc
          e2e/game_loop_test.cc e2e/monitoring_test.cc e2e/overload_test.cc e2e/protocol_test.cc
          e2e/security_test.cc e2e/service_test.cc e2e/swarms_test.cc e2e/viewing_test.cc
          e2e/thinking_ahead_test.cc e2e/walking_test.cc
          e2e/durability_test.cc e2e/fault_model.cc e2e/fault_players.cc e2e/faults_test.cc
          e2e/live_redis.cc e2e/proxies_test.cc e2e/relay.cc e2e/replicas_test.cc e2e/stores_test.cc
          runtime/backend_agents_test.cc runtime/backend_alterations_test.cc runtime/backends_test.cc
          runtime/backend_schedules_test.cc
          support/level_files.cc
  USES airlane_bridge airlane_grpc_proto airlane_import airlane_live_server airlane_load
       airlane_recast_peer nlohmann_json::nlohmann_json)
add_dependencies(service_tests airlane airlane-demo airlane-game-loop airlane-server airlane-tutorial)

add_test(NAME Python COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/python)
set_tests_properties(Python PROPERTIES
  ENVIRONMENT "AIRLANE_BIN_DIR=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};PYTHONPATH=${PROJECT_BINARY_DIR}/python")

# The browser draws in software, on every core that it can get.
if(AIRLANE_VIEWER AND NPM)
  foreach(subject agents demo live overlays paths worlds)
    add_test(NAME Viewer.${subject}
      COMMAND ${NPM} --silent test -- ${subject}.test.ts --output test-results/${subject}
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/client/viewer)
    set_tests_properties(Viewer.${subject} PROPERTIES
      ENVIRONMENT AIRLANE_BIN_DIR=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} RUN_SERIAL ON TIMEOUT 1200)
  endforeach()
endif()

find_package(benchmark CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(ompl CONFIG REQUIRED)
airlane_program(airlane-bench SOURCES bench/*.cc
  USES airlane_bridge airlane_city airlane_import airlane_live_server airlane_load airlane_recast_peer
       benchmark::benchmark Eigen3::Eigen ompl)
target_include_directories(airlane-bench SYSTEM PRIVATE ${OMPL_INCLUDE_DIR})
add_dependencies(airlane-bench airlane-server)

airlane_program(airlane-bench-batch SOURCES bindings/batch.cc USES airlane::c airlane::embedded)

# Only compiled, so that it does not rot between runs of `./run fuzz`.
airlane_library(airlane_fuzz_targets SOURCES fuzz/main.cc USES airlane_readers)
