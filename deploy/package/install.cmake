# What `cmake --install` lays down, and the Debian package that CPack makes of it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(here ${CMAKE_CURRENT_LIST_DIR})
set(headers ${CMAKE_INSTALL_INCLUDEDIR}/airlane)
set(configuration ${CMAKE_INSTALL_LIBDIR}/cmake/Airlane)

# export_libraries(NAME TARGET...), where airlane_x is to be known as airlane::x.
function(export_libraries name)
  foreach(target IN LISTS ARGN)
    string(REPLACE airlane_ "" short ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${short})
  endforeach()
  install(TARGETS ${ARGN} EXPORT ${name}
    ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/airlane INCLUDES DESTINATION ${headers})
  install(EXPORT ${name} NAMESPACE airlane:: DESTINATION ${configuration})
endfunction()

# Two sets, so that a game which embeds the engine needs no gRPC.
get_directory_property(engine_targets DIRECTORY engine BUILDSYSTEM_TARGETS)
export_libraries(AirlaneEngine ${engine_targets} airlane_embedded airlane_steering)
export_libraries(AirlaneClient airlane_client airlane_proto airlane_wire)
write_basic_package_version_file(AirlaneConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${here}/AirlaneConfig.cmake ${PROJECT_BINARY_DIR}/AirlaneConfigVersion.cmake
  DESTINATION ${configuration})

# The public headers. They include no others, which tests/package/check.sh proves.
set(public_headers
  client/sdk/chaser client/sdk/client client/sdk/course client/sdk/foot_arc client/sdk/game_loop
  client/sdk/path_follower
  engine/agents/agent engine/agents/progress_watch engine/avoidance/avoid engine/avoidance/swarm
  engine/bake/bake engine/bake/bake_options engine/bake/level engine/bake/map_info
  engine/base/instant engine/base/interrupt engine/base/limits engine/base/machine engine/base/status_macros
  engine/curve/curve engine/flight/route engine/flight/tick engine/format/airmap engine/format/file
  engine/geometry/shape engine/geometry/solid engine/geometry/triangle engine/geometry/units
  engine/geometry/vec engine/geometry/volume
  engine/runtime/replies engine/runtime/runtime
  engine/search/path engine/search/pathfinder engine/search/search_options engine/search/sliced_search
  engine/spatial/queries engine/spatial/surface_queries engine/spatial/surveyor
  engine/surface/walker engine/world/access engine/world/edit engine/world/revision engine/world/world)
set(manual ${CMAKE_INSTALL_DATADIR}/doc/airlane)
foreach(header IN LISTS public_headers)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header}.h DESTINATION ${headers}/${folder})
  install(FILES ${header}.h DESTINATION ${manual}/${folder}) # The manual links to them.
endforeach()

install(TARGETS airlane airlane-server)

# C programs need neither set: the library has all of Airlane in it.
install(TARGETS airlane_c EXPORT AirlaneC INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT AirlaneC NAMESPACE airlane:: DESTINATION ${configuration})
install(FILES client/c/airlane.h TYPE INCLUDE)
install(FILES client/c/airlane.h DESTINATION ${manual}/client/c)
install(DIRECTORY proto/airlane DESTINATION ${CMAKE_INSTALL_DATADIR}/airlane/proto)
install(FILES ${here}/airlane-server.service DESTINATION lib/systemd/system)

# The manual, laid out as the checkout is, with all that it links to.
install(FILES CHANGELOG.md README.md DESTINATION ${manual})
install(DIRECTORY docs deploy DESTINATION ${manual} PATTERN package EXCLUDE)
install(DIRECTORY client/examples DESTINATION ${manual}/client PATTERN node_modules EXCLUDE)
install(DIRECTORY proto/airlane DESTINATION ${manual}/proto)

# The bindings, laid out as they are shipped.
file(GLOB_RECURSE staged CONFIGURE_DEPENDS client/godot/addon/* client/python/*)
add_custom_command(OUTPUT python/VERSION
  COMMAND ${here}/stage.sh ${PROJECT_BINARY_DIR} ${PROJECT_VERSION}
  DEPENDS airlane_c airlane_godot ${here}/stage.sh ${staged} docs/godot.md
  COMMENT "Staging the bindings")
add_custom_target(airlane_bindings ALL DEPENDS python/VERSION)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME airlane)
set(CPACK_PACKAGE_DESCRIPTION
  "The server, the command that bakes levels, the protos, and the C and C++ libraries.")
set(CPACK_PACKAGE_CONTACT "Airlane maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${here}/postinst ${here}/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# What it takes to build against the libraries.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS
  cmake g++ libabsl-dev libboost-context-dev libglm-dev libgrpc++-dev libprotobuf-dev libqhull-dev
  libxxhash-dev libzstd-dev pkgconf protobuf-compiler-grpc)
include(CPack)
