# The file readers that we wrote ourselves. They are a separate library so that they can be fuzzed.
airlane_library(airlane_readers
  SOURCES import/frame.cc import/glb.cc import/obj_file.cc import/ply_file.cc import/query_file.cc
          import/stl_file.cc import/text_rows.cc import/triangulate.cc import/voxel_file.cc
  USES airlane::engine nlohmann_json::nlohmann_json)

if(AIRLANE_ENGINE_ONLY)
  return()
endif()

# Only the client links assimp, so that a bad mesh can never crash the server.
airlane_library(airlane_import
  SOURCES import/assimp_model.cc import/collada_file.cc import/collision.cc import/fbx_file.cc
          import/gltf_*.cc import/heightmap_file.cc import/level_*.cc import/model_file.cc
          import/name_filter.cc import/scene_file.cc import/shape_file.cc
  USES airlane_readers absl::node_hash_map assimp::assimp meshoptimizer::meshoptimizer
       nlohmann_json::nlohmann_json PkgConfig::draco PkgConfig::toml PNG::PNG pugixml::pugixml)

# Chart.js (Debian's libjs-chart.js) is embedded in the load report, so that the report works offline.
find_file(CHART_JS chart.min.js PATH_SUFFIXES share/javascript/chart.js REQUIRED)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CHART_JS})
file(READ ${CHART_JS} chart_js)
configure_file(load/page_template.cc.in page_template.cc @ONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/page_template.cc
  PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
airlane_library(airlane_load SOURCES load/*.cc USES airlane::client nlohmann_json::nlohmann_json)
target_sources(airlane_load PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_template.cc)

airlane_library(airlane_inspect SOURCES inspect/*.cc USES airlane_readers)

add_subdirectory(bridge)

airlane_program(airlane SOURCES cli/*.cc
  USES airlane_bridge airlane_import airlane_inspect airlane_load absl::time CLI11::CLI11)

airlane_library(airlane_city SOURCES examples/city.cc USES airlane::engine)
airlane_program(airlane-demo SOURCES examples/demo/*.cc
  USES airlane_bridge airlane_city airlane_load CLI11::CLI11)
airlane_program(airlane-game-loop SOURCES examples/game_loop.cc USES airlane::client)
airlane_program(airlane-tutorial SOURCES examples/tutorial.cc USES airlane::client)
airlane_program(airlane-embedded SOURCES examples/embedded.cc USES airlane::engine)
