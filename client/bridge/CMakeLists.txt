# The viewer's page is built with npm, and embedded. Without npm all else still
# builds, and `airlane view` says what it lacks.
option(AIRLANE_VIEWER "Build the viewer's page, if there is npm" ON)
find_program(NPM npm)

set(viewer ${PROJECT_SOURCE_DIR}/client/viewer)
set(page ${CMAKE_CURRENT_BINARY_DIR}/page)
set(embed ${CMAKE_COMMAND} -D OUTPUT=page_files.cc)

if(AIRLANE_VIEWER AND NPM)
  set(installed ${viewer}/node_modules/.package-lock.json)
  add_custom_command(
    OUTPUT ${installed}
    COMMAND ${NPM} ci --no-audit --no-fund --loglevel=error
    DEPENDS ${viewer}/package-lock.json
    WORKING_DIRECTORY ${viewer}
    COMMENT "Installing the viewer's packages")

  file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS
    ${viewer}/public/* ${viewer}/src/* ${PROJECT_SOURCE_DIR}/proto/airlane/*.proto)
  add_custom_command(
    OUTPUT page_files.cc
    COMMAND ${NPM} --prefix ${viewer} --silent run build -- --outDir ${page} --logLevel warn
    COMMAND ${embed} -D PAGE=${page} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_page.cmake
    DEPENDS embed_page.cmake ${installed} ${page_sources} ${viewer}/index.html
            ${viewer}/vite.config.ts
    COMMENT "Building the viewer's page")
else()
  message(STATUS "The viewer's page is left out")
  add_custom_command(
    OUTPUT page_files.cc
    COMMAND ${embed} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_page.cmake
    DEPENDS embed_page.cmake)
endif()
airlane_library(airlane_page)
target_sources(airlane_page PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_files.cc)
target_compile_options(airlane_page PRIVATE -Wno-overlength-strings)

airlane_library(airlane_bridge SOURCES *.cc
  USES airlane::client airlane_inspector airlane_page airlane_process
       nlohmann_json::nlohmann_json OpenSSL::Crypto PkgConfig::httplib)
