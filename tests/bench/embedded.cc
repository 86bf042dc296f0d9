#include "tests/bench/embedded.h"

#include "client/sdk/game_loop.h"
#include "engine/format/airmap.h"
#include "engine/runtime/runtime.h"
#include "engine/search/pathfinder.h"
#include "engine/world/world.h"
#include "tests/bench/timing.h"

namespace airlane {

void MeasureEmbedded(const Trial& trial) {
  constexpr std::chrono::microseconds kBudget(1000);
  constexpr size_t kAsksPerTick = 100;
  const std::vector<Query>& queries = trial.subject.queries;

  Runtime runtime({.use_threads = false});
  Client client(runtime);
  const MapInfo map =
      client.UploadMap("m", EncodeAirmap(*trial.map).value()).value();
  client.CreateWorld("w", "m").value();
  GameLoop loop(client);
  WorldLink& link = loop.Join("w");
  std::vector<double> frames;  // Each over the budget.
  const auto play_tick = [&] {
    link.Flush();
    while (!link.settled()) {
      frames.push_back(MicrosOf([&] { runtime.Work(kBudget); }) /
                       kBudget.count());
    }
    link.Poll();
  };

  const World world(trial.map);
  Pathfinder pathfinder;
  const double direct = MicrosOf([&] {
    for (const Query& query : queries) {
      pathfinder.Find(*world.snapshot(), {query.start, query.goal});
    }
  });
  const double ticked = MicrosOf([&] {
    for (size_t i = 0; i < queries.size(); ++i) {
      link.Ask({.request = {queries[i].start, queries[i].goal}});
      if (i % kAsksPerTick == 0) play_tick();
    }
    play_tick();
  });
  trial.figures["ticks_over_direct"] = ticked / direct;

  // Each of these ticks has a rebuild and a search that take many frames.
  frames.clear();
  for (const Query& query : std::span(queries).first(20)) {
    link.Update(AddObstacle{"ship",
                            Sphere{60 * map.voxel_size},
                            {(query.start + map.bounds.lo) / 2.0}});
    link.Ask({.request = {.start = query.start,
                          .goal = query.goal,
                          .search = {.algorithm = Algorithm::kDijkstra,
                                     .graph = Graph::kVoxels}}});
    play_tick();
  }
  trial.figures["frame_p99"] = Percentile(frames, 0.99);
  trial.figures["frame_max"] = Percentile(frames, 1);
}

}  // namespace airlane
