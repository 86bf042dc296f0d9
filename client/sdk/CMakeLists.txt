airlane_library(airlane_steering SOURCES course.cc foot_arc.cc path_follower.cc USES airlane_search)
add_library(airlane::steering ALIAS airlane_steering)

# Client and GameLoop, for a runtime in the game's own process.
airlane_library(airlane_embedded SOURCES agent_roster.cc client.cc game_loop.cc tick_ledger.cc embedded/*.cc
  USES airlane_engine airlane_steering)
add_library(airlane::embedded ALIAS airlane_embedded)

if(NOT AIRLANE_ENGINE_ONLY)
  airlane_library(airlane_client SOURCES grpc/*.cc USES airlane_embedded airlane_wire)
  add_library(airlane::client ALIAS airlane_client)
endif()
