# The part of the SDK that has no network in it.
airlane_library(airlane_steering
  SOURCES course.cc foot_arc.cc path_follower.cc
  USES airlane_search)
add_library(airlane::steering ALIAS airlane_steering)

if(AIRLANE_ENGINE_ONLY)
  return()
endif()

airlane_library(airlane_client
  SOURCES backup_calls.cc bake_calls.cc catalog_calls.cc connection.cc flight_calls.cc game_loop.cc
          loopback.cc spatial_calls.cc tick_ledger.cc tick_stream.cc
  USES airlane_steering airlane_wire)
add_library(airlane::client ALIAS airlane_client)
