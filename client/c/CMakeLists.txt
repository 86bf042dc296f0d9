# libairlane: the C API, which every binding calls.
add_library(airlane_c SHARED)
add_library(airlane::c ALIAS airlane_c)
file(GLOB sources CONFIGURE_DEPENDS *.cc)
airlane_batches(airlane_c ${PROJECT_SOURCE_DIR} ${sources})
airlane_warnings(airlane_c)
target_include_directories(airlane_c INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
set_target_properties(airlane_c PROPERTIES OUTPUT_NAME airlane EXPORT_NAME c
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

if(AIRLANE_ENGINE_ONLY)
  target_link_libraries(airlane_c PRIVATE airlane::embedded)
else()
  target_link_libraries(airlane_c PRIVATE airlane::client)
  target_compile_definitions(airlane_c PRIVATE AIRLANE_HAS_GRPC)
endif()

if(WIN32)
  # Windows would not tell airlane.dll from the C# binding, Airlane.dll.
  set_target_properties(airlane_c PROPERTIES PREFIX lib)
else()
  # It stays loaded, since gRPC's threads outlive the last world. Packages put the libraries that it needs in
  # airlane-libs. With the old kind of search path, those libraries find each other there too.
  set_target_properties(airlane_c PROPERTIES
    BUILD_RPATH "$ORIGIN;$ORIGIN/airlane-libs" LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_link_options(airlane_c PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,-z,nodelete,--disable-new-dtags)
endif()
