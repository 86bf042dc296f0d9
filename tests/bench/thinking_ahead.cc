#include "tests/bench/thinking_ahead.h"

#include "tests/bench/timing.h"
#include "tests/support/crowds.h"
#include "tests/support/schedules.h"
#include "tests/support/tactics.h"

namespace airlane {

void MeasureAircraft(const JetCourse& course, benchmark::State& state) {
  const Snapshot world(course.map());
  Pathfinder pathfinder;
  while (state.KeepRunning()) {
    Mean solved;
    Mean ratio;
    Mean micros;
    Mean all_micros;
    Mean goes_on;
    for (const PathRequest& trip : course.Trips(300, 2)) {
      const Path path = pathfinder.Find(world, trip);
      all_micros.Add(MicrosOf(path));
      const std::optional<double> twin = course.TwinLength(trip);
      if (!twin) continue;
      solved.Add(path.points.empty() ? 0 : 1);
      micros.Add(MicrosOf(path));
      if (!path.curve) continue;
      ratio.Add(path.length / *twin);
      // It asks to circle from where it has arrived.
      PathRequest on{.start = trip.goal,
                     .goal = trip.goal,
                     .curve = Jet(path.curve->headings.back() * 40.0)};
      on.curve->hold = true;
      goes_on.Add(
          pathfinder.Find(world, on).status == PathStatus::kComplete ? 1 : 0);
    }
    state.counters.insert({{"twin_solves", solved.count},
                           {"solved", solved.sum},
                           {"length_ratio", ratio.value()},
                           {"search_us", micros.value()},
                           {"all_us", all_micros.value()},
                           {"can_hold", goes_on.sum}});
  }
}

void MeasureTimetables(benchmark::State& state) {
  const auto measure = [&](const std::string& name,
                           const std::vector<SetBody>& bodies, double highest) {
    World world(RailYard());
    for (const SetBody& body : bodies) world.Apply(body).value();
    Pathfinder pathfinder;
    Mean micros;
    Mean delay;
    double failed = 0;
    for (double time = 0; PathRequest trip : TripsAcross(1000, highest)) {
      const Path plain = pathfinder.Find(*world.snapshot(), trip);
      trip.departure = {time += 0.37, 6};
      const Path path = pathfinder.Find(*world.snapshot(), trip);
      if (path.points == plain.points) continue;
      micros.Add(MicrosOf(path));
      failed += path.points.empty() ? 1 : 0;
      if (!path.points.empty()) {
        delay.Add(path.times.back() - time - plain.length / 6);
      }
    }
    CrowdRun run(world);
    for (const PathRequest& trip : TripsAcross(40, highest)) {
      run.Add(trip.start,
              {.radius = 0.5, .max_speed = 6, .max_acceleration = 20},
              MoveTo{trip.goal});
    }
    const double stepping = MicrosOf([&] { run.RunUntilAllArrive(60); });
    state.counters.insert(
        {{name + "_met", micros.count},
         {name + "_us", micros.value()},
         {name + "_failed", failed},
         {name + "_delay_s", delay.value()},
         {name + "_agents_s", run.seconds()},
         {name + "_step_us", stepping / run.seconds() * CrowdRun::kTick}});
  };
  while (state.KeepRunning()) {
    measure("train", {Train()}, 4);
    measure("wall", {Train(2 * kRailYard.y)}, 20);
    measure("asteroids", Asteroids(50), 22);
  }
}

void MeasureTactics(const Trial& trial) {
  // These pass through the whole level, but only after every flight has ended.
  World world(trial.map);
  const Aabb bounds = trial.map->grid().bounds();
  for (size_t i = 0; i < 50; ++i) {
    const Pose away{bounds.hi + Vec3(50)};
    const Pose inside{trial.subject.queries.at(i).start};
    world
        .Apply(SetBody{.name = std::to_string(i),
                       .shape = Sphere{2},
                       .pose = {},
                       .schedule = {{{1000, away}, {1010, inside}}}})
        .value();
  }
  const SnapshotPtr snapshot = world.snapshot();
  Pathfinder pathfinder;
  std::array<Mean, 2> search;
  for (size_t round = 0; round < 4; ++round) {
    for (const Query& query : trial.subject.queries) {
      PathRequest request{query.start, query.goal};
      if (round % 2 == 1) request.departure = {0, 6};
      search.at(round % 2).Add(MicrosOf(pathfinder.Find(*snapshot, request)));
    }
  }
  trial.figures["timed_over_plain"] = search[1].value() / search[0].value();

  TacticsJudge judge(*snapshot, trial.map->layers().front().radius());
  const auto measure = [&](const std::string& name, const auto& query_for) {
    Mean micros;
    Mean found;
    for (int i = 0; const Path& trip : trial.paths) {
      if (trip.points.empty()) continue;
      const auto query = query_for(trip, i++ % 4);
      Places places;
      micros.Add(MicrosOf([&] { places = judge.Ask(query); }));
      if (!places.points.empty() || judge.ExistsByBruteForce(query)) {
        found.Add(places.points.empty() ? 0 : 1);
      }
    }
    trial.figures.insert({{name + "_us", micros.value()},
                          {name + "_asked", micros.count},
                          {name + "_exists", found.count},
                          {name + "_found", found.sum}});
  };
  measure("cover", [](const Path& trip, int size) {
    return CoverOn(trip, 4 + 4 * size);
  });
  measure("vantage", [](const Path& trip, int size) {
    return VantageOn(trip, 3 + 4 * size);
  });
}

}  // namespace airlane
