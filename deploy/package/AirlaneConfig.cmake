# find_package(Airlane) gives airlane::engine, airlane::steering, airlane::embedded and airlane::client.
# With `COMPONENTS engine` it leaves the last out, and needs no gRPC. It always gives airlane::c, and with
# `COMPONENTS c` that alone, which needs no other package.
include(CMakeFindDependencyMacro)

foreach(_airlane_component IN LISTS Airlane_FIND_COMPONENTS)
  if(Airlane_FIND_REQUIRED_${_airlane_component}
     AND NOT _airlane_component MATCHES "^(c|client|embedded|engine|steering)$")
    set(Airlane_FOUND FALSE)
    set(Airlane_NOT_FOUND_MESSAGE
      "There is no component ${_airlane_component}: choose among c, client, embedded, engine and steering.")
    return()
  endif()
endforeach()

include(${CMAKE_CURRENT_LIST_DIR}/AirlaneC.cmake)
if(Airlane_FIND_COMPONENTS STREQUAL "c")
  return()
endif()

find_dependency(absl CONFIG)
find_dependency(Boost CONFIG COMPONENTS context)
find_dependency(glm CONFIG)
find_dependency(PkgConfig)
find_dependency(Threads)
pkg_check_modules(qhull QUIET IMPORTED_TARGET qhull_r)
pkg_check_modules(xxhash QUIET IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd QUIET IMPORTED_TARGET libzstd)
if(NOT (qhull_FOUND AND xxhash_FOUND AND zstd_FOUND))
  set(Airlane_FOUND FALSE)
  set(Airlane_NOT_FOUND_MESSAGE "It needs libqhull-dev, libxxhash-dev and libzstd-dev.")
  return()
endif()
include(${CMAKE_CURRENT_LIST_DIR}/AirlaneEngine.cmake)

if(NOT Airlane_FIND_COMPONENTS OR "client" IN_LIST Airlane_FIND_COMPONENTS)
  find_dependency(Protobuf MODULE)
  find_dependency(gRPC CONFIG)
  include(${CMAKE_CURRENT_LIST_DIR}/AirlaneClient.cmake)
endif()
