#include "tests/bench/flight.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/avoidance/avoid.h"
#include "engine/bake/bake.h"
#include "engine/spatial/surveyor.h"
#include "tests/bench/timing.h"

namespace airlane {
namespace {

constexpr size_t kAgents = 2000;

// Steers each agent straight at its goal, and returns the time that took.
double Step(const Snapshot& snapshot, std::span<const Vec3> goals,
            Swarm& swarm) {
  for (size_t i = 0; i < goals.size(); ++i) {
    swarm.agents[i].preferred_velocity =
        (goals[i] - swarm.agents[i].position) * 2.0;
  }
  std::vector<Vec3> velocities;
  const double micros =
      MicrosOf([&] { velocities = Avoid(snapshot, swarm).value(); });
  for (size_t i = 0; i < goals.size(); ++i) {
    swarm.agents[i].velocity = velocities[i];
    swarm.agents[i].position += velocities[i] * swarm.time_step;
  }
  return micros;
}

// The agents start within reach of the queries' starts, and press on towards
// their goals whatever walls are between.
double MeasureCrowd(const Snapshot& snapshot, std::span<const Query> queries) {
  const Map& map = snapshot.map();
  const double voxel = map.grid().voxel_size();
  Pathfinder pathfinder;
  Swarm swarm{.time_step = 1.0 / 30};
  std::vector<Vec3> goals;
  for (size_t i = 0; i < kAgents; ++i) {
    const Query& query = queries[i % queries.size()];
    const RandomPoints near{
        .seed = i, .reach = RandomPoints::Reach{query.start, 20 * voxel}};
    swarm.agents.push_back(
        {.position =
             Surveyor(snapshot, pathfinder).Answer(near).value().points.at(0),
         .radius = std::max(map.layers()[0].radius(), voxel / 2),
         .max_speed = 20 * voxel});
    goals.push_back(query.goal);
  }
  Mean micros;
  for (int step = 0; step < 100; ++step) {
    micros.Add(Step(snapshot, goals, swarm));
  }
  return micros.value();
}

}  // namespace

void MeasureFlight(const Snapshot& snapshot, std::span<const Query> queries,
                   std::span<const Path> paths, benchmark::State& state) {
  const double voxel = snapshot.map().grid().voxel_size();
  Pathfinder pathfinder;
  const Surveyor surveyor(snapshot, pathfinder);
  for (const auto& [name, radius] :
       {std::pair("ray_us", 0.0), {"sweep_us", voxel / 4}}) {
    Cast cast{.radius = radius};
    state.counters[name] =
        MicrosOf([&] {
          for (const Query& query : queries) {
            cast.from = query.start;
            cast.to = query.goal;
            benchmark::DoNotOptimize(surveyor.Answer(cast).value());
          }
        }) /
        static_cast<double>(queries.size());
  }

  Mean curve_micros;
  Mean curve_length;
  Mean margin_micros;
  for (size_t i = 0; i < queries.size(); ++i) {
    if (paths[i].length == 0) continue;
    PathRequest request{.start = queries[i].start,
                        .goal = queries[i].goal,
                        .curve = CurveRequest()};
    const Path curve = pathfinder.Find(snapshot, request);
    curve_micros.Add(MicrosOf(curve));
    curve_length.Add(curve.length / paths[i].length);
    request.curve.reset();
    request.margin = 2 * voxel;
    margin_micros.Add(MicrosOf(pathfinder.Find(snapshot, request)));
  }
  state.counters["curve_us"] = curve_micros.value();
  state.counters["curve_length"] = curve_length.value();
  state.counters["margin_us"] = margin_micros.value();
  state.counters["avoid_us"] = MeasureCrowd(snapshot, queries);
}

void MeasureSwap(benchmark::State& state) {
  const Snapshot snapshot(
      Bake({}, {.radii = {0.5}, .bounds = Aabb{Vec3(-64), Vec3(64)}}).value());
  while (state.KeepRunning()) {
    Swarm swarm{.time_step = 0.1};
    std::vector<Vec3> goals;
    for (size_t i = 0; i < kAgents; ++i) {
      const double height = 1 - (2 * static_cast<double>(i) + 1) / kAgents;
      const double angle =
          static_cast<double>(i) * 2 * std::numbers::pi / std::numbers::phi;
      const double across = std::sqrt(1 - height * height);
      goals.push_back(
          Vec3(across * std::cos(angle), height, across * std::sin(angle)) *
          40.0);
      swarm.agents.push_back(
          {.position = -goals.back(), .radius = 0.5, .max_speed = 2});
    }
    const auto all_there = [&] {
      return std::equal(goals.begin(), goals.end(), swarm.agents.begin(),
                        [](const Vec3& goal, const SwarmAgent& agent) {
                          return glm::distance(goal, agent.position) < 0.1;
                        });
    };
    Mean micros;
    double slowest = 0;
    while (!all_there() && micros.count < 3000) {
      const double step = Step(snapshot, goals, swarm);
      micros.Add(step);
      slowest = std::max(slowest, step);
    }
    state.counters["avoid_us"] = micros.value();
    state.counters["slowest_us"] = slowest;
    state.counters["steps"] = micros.count;
  }
}

}  // namespace airlane
