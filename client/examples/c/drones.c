// Bakes a yard with a wall, finds a path round the wall, and flies 20 drones to
// its far side. Give it a server's HOST:PORT to run the world there.
#include <airlane.h>
#include <stdio.h>
#include <stdlib.h>

enum { kDrones = 20 };

static void check(airlane_error error) {
  if (error == AIRLANE_OK) return;
  printf("error: %s\n", airlane_last_error());
  exit(1);
}

int main(int argc, char** argv) {
  const airlane_shape yard[] = {{.struct_size = sizeof yard[0],
                                 .kind = AIRLANE_BOX,
                                 .position = {0, -0.5, 0},
                                 .size = {60, 1, 60}},
                                {.struct_size = sizeof yard[0],
                                 .kind = AIRLANE_BOX,
                                 .position = {0, 10, 0},
                                 .size = {1, 20, 20}}};
  const double radius = 0.5;
  const airlane_bake_options bake = {
      .struct_size = sizeof bake, .radii = &radius, .radius_count = 1};
  airlane_map map;
  check(airlane_bake(yard, 2, &bake, &map));

  const airlane_world_options host = {.struct_size = sizeof host,
                                      .server = argc > 1 ? argv[1] : NULL};
  airlane_world world;
  check(airlane_create_world(map, &host, &world));

  const airlane_segment trip = {{-10, 2, 0}, {10, 2, 0}};
  const airlane_paths* paths;
  check(airlane_find_paths(world, &trip, 1, NULL, &paths));
  printf("the way round the wall is %.0f m long\n", paths->items[0].length);
  check(airlane_free_paths(paths));

  const airlane_order order = {
      .struct_size = sizeof order, .kind = AIRLANE_MOVE_TO, .point = trip.to};
  for (uint64_t drone = 0; drone < kDrones; ++drone) {
    const airlane_vec3 start = {-10, 2, 2 * (double)drone - kDrones};
    check(airlane_add_agent(world, drone, start, NULL));
    check(airlane_order_agent(world, drone, &order, NULL));
  }
  for (int frame = 0; frame < 900; ++frame) {
    // A game would do its other work between these two calls.
    const airlane_tick* tick;
    check(airlane_begin_tick(world, 1.0 / 30));
    check(airlane_end_tick(world, 10, &tick));
    int arrived = 0;
    for (size_t i = 0; i < tick->pose_count; ++i) {
      arrived += tick->poses[i].state == AIRLANE_AGENT_ARRIVED;
    }
    if (arrived == kDrones) {
      printf("all %d drones have arrived after %.1f s\n", arrived,
             frame / 30.0);
      break;
    }
  }

  check(airlane_destroy_world(world));
  check(airlane_destroy_map(map));
  return 0;
}
