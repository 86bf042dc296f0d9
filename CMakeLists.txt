cmake_minimum_required(VERSION 3.25)
project(Airlane VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Pathfinding service for things that fly")

option(AIRLANE_ENGINE_ONLY "Build only the engine and its tests" OFF)
option(AIRLANE_FUZZ "Build the fuzzers, which need Clang, in place of the tests" OFF)
option(AIRLANE_BUILD_PROGRAMS "Build the server and the command, beside the libraries"
  ${PROJECT_IS_TOP_LEVEL})
option(AIRLANE_BUILD_TESTS "Build the tests and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(AIRLANE_UNITY_BUILD "Compile sources in batches, which parse their headers once" ON)
option(AIRLANE_WARNINGS_AS_ERRORS "Fail on compiler warnings" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON) # Games link the libraries into plugins.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# No compiler command, source or object names the checkout's folder, so all clones share one cache.
add_compile_options(-ffile-prefix-map=${PROJECT_SOURCE_DIR}=.)
find_program(CCACHE ccache)
if(CCACHE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

# Fused multiply-adds would make paths differ between processors. The GLM
# setting stops world and grid coordinates from converting silently.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-semantic-interposition)
add_compile_definitions(GLM_FORCE_EXPLICIT_CTOR AIRLANE_VERSION="${PROJECT_VERSION}")

# airlane_batches(TARGET INCLUDE_ROOT SOURCE...) adds the sources, to be compiled twelve at a time.
# CMake's own unity files include absolute paths, which ccache cannot share among clones.
function(airlane_batches target root)
  target_sources(${target} PRIVATE ${ARGN})
  if(NOT AIRLANE_UNITY_BUILD OR ARGC EQUAL 3)
    return()
  endif()
  set_source_files_properties(${ARGN} PROPERTIES HEADER_FILE_ONLY ON)
  math(EXPR last "${ARGC} - 3")
  foreach(first RANGE 0 ${last} 12)
    list(SUBLIST ARGN ${first} 12 sources)
    set(includes "")
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source)
      cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${root})
      string(APPEND includes "#include \"${source}\"\n")
    endforeach()
    # Clang's static analyzer enters included sources only from a file with this name.
    set(batch ${CMAKE_CURRENT_BINARY_DIR}/${target}-UnifiedSource${first}.cc)
    file(CONFIGURE OUTPUT ${batch} CONTENT ${includes})
    target_sources(${target} PRIVATE ${batch})
  endforeach()
endfunction()

function(airlane_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wnon-virtual-dtor -Wold-style-cast
    $<$<BOOL:${AIRLANE_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

# airlane_library(NAME SOURCES file... USES target...)
function(airlane_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES" ${ARGN})
  add_library(${name} STATIC)
  airlane_batches(${name} ${PROJECT_SOURCE_DIR} ${ARG_SOURCES})
  target_link_libraries(${name} PUBLIC ${ARG_USES})
  airlane_configure(${name})
endfunction()

# airlane_program(NAME SOURCES file... USES target...)
function(airlane_program name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES" ${ARGN})
  add_executable(${name})
  airlane_batches(${name} ${PROJECT_SOURCE_DIR} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_USES})
  airlane_configure(${name})
endfunction()

find_package(absl CONFIG REQUIRED)
find_package(glm CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(qhull REQUIRED IMPORTED_TARGET qhull_r)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
add_subdirectory(engine)

if(NOT AIRLANE_ENGINE_ONLY)
  # Debian's Protobuf has no CMake configuration, and gRPC's needs it found first.
  find_package(Protobuf MODULE REQUIRED)
  find_package(gRPC CONFIG REQUIRED)
  add_subdirectory(proto)
endif()
add_subdirectory(client/sdk)

if(NOT AIRLANE_BUILD_PROGRAMS)
  return()
endif()

find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(SQLite3 REQUIRED)
if(NOT AIRLANE_ENGINE_ONLY)
  find_package(assimp CONFIG REQUIRED)
  find_package(CLI11 CONFIG REQUIRED)
  find_package(civetweb CONFIG REQUIRED)
  find_package(PNG REQUIRED)
  find_package(pugixml CONFIG REQUIRED)
  pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET hiredis)
  pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
  pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)
endif()
add_subdirectory(client)
add_subdirectory(server)

if(PROJECT_IS_TOP_LEVEL AND NOT AIRLANE_ENGINE_ONLY)
  include(deploy/package/install.cmake)
endif()
if(AIRLANE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
