#include "tests/bench/hard_cases.h"

#include <array>
#include <random>
#include <stdexcept>
#include <string>

#include "engine/search/pathfinder.h"
#include "engine/world/world.h"
#include "tests/bench/live_scenes.h"
#include "tests/bench/timing.h"

namespace airlane {
namespace {

constexpr int kTicks = 50;

void AddAll(std::span<const AddObstacle> obstacles, World& world) {
  world.Apply(std::vector<Edit>(obstacles.begin(), obstacles.end())).value();
}

// Takes a sphere on one of the paths to and fro by a voxel.
class Drifter {
 public:
  Drifter(const Trial& trial, double radius, World& world)
      : world_(world),
        sphere_(SpheresOnPaths(trial, 1, radius, radius)[0]),
        step_(trial.map->grid().voxel_size()) {
    sphere_.name = "mover";
    world.Apply(sphere_).value();
  }

  // Returns the time that it took.
  double Move() {
    sphere_.pose.position.x += step_ *= -1;
    return MicrosOf([&] {
      world_.Apply(MoveObstacle{sphere_.name, sphere_.pose.position}).value();
    });
  }

 private:
  World& world_;
  AddObstacle sphere_;
  double step_;
};

// The median times of a move, of a snap after it, and of ignoring the mover.
std::array<double, 3> TimesAmongIdle(const Trial& trial, int count) {
  const Grid& grid = trial.map->grid();
  const Aabb& bounds = grid.bounds();
  const Vec3 center = SpheresOnPaths(trial, 1, 2, 2)[0].pose.position;
  std::mt19937 random;
  std::uniform_real_distribution<double> share;
  std::vector<AddObstacle> idle;
  while (std::ssize(idle) < count) {
    const Vec3 at =
        bounds.lo +
        bounds.size() * Vec3{share(random), share(random), share(random)};
    if (glm::distance(at, center) < 3 * kChunkSide * grid.voxel_size()) {
      continue;
    }
    idle.push_back(
        {std::to_string(idle.size()), Sphere{grid.voxel_size()}, {at}});
  }
  World world(trial.map);
  AddAll(idle, world);
  Drifter mover(trial, 2, world);

  Pathfinder pathfinder;
  const PathRequest snapped{
      .start = center, .goal = center, .snap_distance = 8 * grid.voxel_size()};
  const PathRequest ignoring{
      .start = center, .goal = center, .ignore = {{"mover"}}};
  std::array<std::vector<double>, 3> micros;
  for (int tick = 0; tick < 4 * kTicks; ++tick) {
    micros[0].push_back(mover.Move());
    micros[1].push_back(MicrosOf(pathfinder.Find(*world.snapshot(), snapped)));
    micros[2].push_back(MicrosOf(pathfinder.Find(*world.snapshot(), ignoring)));
  }
  return {Percentile(micros[0], 0.5), Percentile(micros[1], 0.5),
          Percentile(micros[2], 0.5)};
}

// The mean time of a tick, in which each of 50 NPCs asks for a path.
double MicrosOfNpcTick(const Trial& trial, bool ignore, bool forbid) {
  const Grid& grid = trial.map->grid();
  const double voxel = grid.voxel_size();
  World world(trial.map);
  world
      .Apply(AddZone{
          "far", Sphere{40 * voxel}, {grid.bounds().hi - 40 * voxel}, {"no"}})
      .value();
  std::vector<PathRequest> requests;
  for (const Query& query : std::span(trial.subject.queries).first(50)) {
    const std::string name = std::to_string(requests.size());
    // An NPC that does not ignore itself stands aside.
    const Vec3 at = query.start + Vec3(0, ignore ? 0 : 4 * voxel, 0);
    world.Apply(AddObstacle{name, Sphere{voxel}, {at}}).value();
    PathRequest& request = requests.emplace_back(query.start, query.goal);
    if (ignore) request.ignore.names = {name};
    if (forbid) request.forbidden_zones = {"no"};
  }
  Drifter mover(trial, 2, world);
  Pathfinder pathfinder;
  Mean micros;
  for (int tick = 0; tick < kTicks; ++tick) {
    micros.Add(MicrosOf([&] {
      mover.Move();
      for (const PathRequest& request : requests) {
        pathfinder.Find(*world.snapshot(), request);
      }
    }));
  }
  return micros.value();
}

}  // namespace

void MeasureLargeMover(const Trial& trial) {
  World world(trial.map);
  Drifter mover(trial, 40, world);
  std::vector<double> micros(kTicks);
  for (double& each : micros) each = mover.Move();
  trial.figures["large_move_us"] = Percentile(micros, 0.5);
}

void MeasureIdleObstacles(const Trial& trial) {
  const std::array few = TimesAmongIdle(trial, 100);
  const std::array many = TimesAmongIdle(trial, 10'000);
  trial.figures["idle_move"] = many[0] / few[0];
  trial.figures["idle_snap"] = many[1] / few[1];
  trial.figures["idle_ignore"] = many[2] / few[2];
}

void MeasurePrivateViews(const Trial& trial) {
  const double both = MicrosOfNpcTick(trial, true, true);
  trial.figures["npc_tick_us"] = both;
  trial.figures["npc_tick"] = both / (MicrosOfNpcTick(trial, true, false) +
                                      MicrosOfNpcTick(trial, false, true));
}

void MeasureSealAfterMoves(const Trial& trial) {
  const Aabb bounds = trial.map->grid().bounds();
  const Vec3 middle = bounds.center();
  Vec3 size = 2.0 * bounds.size();
  size.x = 2 * trial.map->grid().voxel_size();
  World world(trial.map);
  AddAll(SpheresOnPaths(trial, 1000, 1, 4), world);
  world.Apply(AddObstacle{"wall", Cuboid{size}, {middle}}).value();
  Drifter mover(trial, 2, world);

  Pathfinder pathfinder;
  std::vector<double> micros;
  for (const Query& query : trial.subject.queries) {
    if ((query.start.x < middle.x) == (query.goal.x < middle.x)) continue;
    mover.Move();
    const Path path = pathfinder.Find(
        *world.snapshot(),
        {.start = query.start, .goal = query.goal, .snap_distance = 0});
    if (path.status == PathStatus::kUnreachable) {
      micros.push_back(MicrosOf(path));
    }
  }
  if (micros.empty()) return;
  trial.figures["sealed_first_us"] = micros[0];
  trial.figures["sealed_us"] = Percentile(micros, 0.5);
}

void MeasureCostlyZones(const Trial& trial) {
  const Grid& grid = trial.map->grid();
  const double side = MinComponent(grid.bounds().size()) / grid.voxel_size();
  World world(trial.map);
  for (const AddObstacle& sphere :
       SpheresOnPaths(trial, 10, 0.08 * side, 0.16 * side)) {
    world.Apply(AddZone{sphere.name, sphere.shape, sphere.pose, {"dear"}})
        .value();
  }
  Pathfinder pathfinder;
  Mean micros;
  Mean cost;
  for (size_t i = 0; i < 100; ++i) {
    const Query& query = trial.subject.queries[i];
    const Path path =
        pathfinder.Find(*world.snapshot(), {.start = query.start,
                                            .goal = query.goal,
                                            .zone_costs = {{"dear", 5}}});
    micros.Add(MicrosOf(path));
    if (path.length > 0) cost.Add(path.cost / trial.paths[i].length);
  }
  trial.figures["zones_us"] = micros.value();
  trial.figures["zones_cost"] = cost.value();
}

// The goals are beyond a wall that is higher than the band.
void MeasureBandSealedGoals(benchmark::State& state) {
  std::mt19937 random;
  std::uniform_real_distribution<double> place(0, 512);
  Level level;
  for (int i = 0; i < 400; ++i) {
    const Vec3 center{place(random), 24, place(random)};
    level.solids.push_back(Solid::Create(Sphere{6}, {center}).value());
  }
  level.solids.push_back(
      Solid::Create(Cuboid{{2, 96, 512}}, {{400, 0, 256}}).value());
  const Snapshot snapshot(Bake(level, {.voxel_size = 1,
                                       .radii = {0},
                                       .bounds = Aabb{Vec3(0), {512, 64, 512}}})
                              .value());
  const PathRequest one{
      .start = {5, 5, 5}, .goal = {500, 5, 5}, .altitude = {0, 40}};
  PathRequest sixteen = one;
  for (int i = 1; i < 16; ++i) sixteen.other_goals.emplace_back(500, 5, 30 * i);

  Pathfinder pathfinder;
  while (state.KeepRunning()) {
    std::array<Mean, 2> micros;
    for (size_t turn = 0; turn < 6; ++turn) {
      const Path path =
          pathfinder.Find(snapshot, turn % 2 == 0 ? one : sixteen);
      if (path.status != PathStatus::kUnreachable) {
        throw std::runtime_error("the band leaks");
      }
      micros[turn % 2].Add(MicrosOf(path));
    }
    state.counters["one_goal_us"] = micros[0].value();
    state.counters["sixteen_goals"] = micros[1].value() / micros[0].value();
  }
}

}  // namespace airlane
