# A project of its own, as a game's would be. It uses the installed Airlane or,
# given -D AIRLANE_GIT=URL, builds one from that repository.
cmake_minimum_required(VERSION 3.25)
project(AirlaneExamples CXX)

if(AIRLANE_GIT)
  include(FetchContent)
  FetchContent_Declare(Airlane GIT_REPOSITORY ${AIRLANE_GIT} GIT_TAG HEAD)
  FetchContent_MakeAvailable(Airlane)
else()
  find_package(Airlane 0.1 REQUIRED)
endif()

add_executable(embedded embedded.cc)
target_link_libraries(embedded PRIVATE airlane::engine)

add_executable(game-loop game_loop.cc)
target_link_libraries(game-loop PRIVATE airlane::client)

add_executable(tutorial tutorial.cc)
target_link_libraries(tutorial PRIVATE airlane::client)
