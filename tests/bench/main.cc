// airlane-bench: docs/benchmark.md gives the method.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "client/examples/city.h"
#include "engine/format/bytes.h"
#include "engine/format/container.h"
#include "engine/search/pathfinder.h"
#include "engine/world/world.h"
#include "tests/bench/flight.h"
#include "tests/bench/grid_astar.h"
#include "tests/bench/timing.h"
#include "tests/bench/walking.h"
#include "tests/support/real_levels.h"

namespace airlane {
namespace {

// Grid A* is so slow that it gets a sample of the queries, of about this size.
constexpr size_t kBaselineQueries = 50;

struct Subject {
  Level level;
  BakeOptions options;
  std::vector<Query> queries;
};

double Percentile(std::vector<double> values, double share) {
  std::sort(values.begin(), values.end());
  return values[static_cast<size_t>(share *
                                    static_cast<double>(values.size() - 1))];
}

// Asks each query once, in order, so that none finds its own boxes in the
// cache.
std::vector<Path> MeasureSearch(const Snapshot& snapshot,
                                std::span<const Query> queries,
                                benchmark::State& state) {
  Pathfinder pathfinder;
  std::vector<Path> paths;
  paths.reserve(queries.size());
  for (const Query& query : queries) {
    paths.push_back(pathfinder.Find(snapshot, {query.start, query.goal}));
  }

  std::vector<double> micros;
  ByteWriter answers;
  for (const Path& path : paths) {
    micros.push_back(MicrosOf(path));
    state.counters["search_us"] +=
        micros.back() / static_cast<double>(paths.size());
    state.counters["expansions"] +=
        path.expansions / static_cast<double>(paths.size());
    for (const Vec3& point : path.points) answers.Put(point);
  }
  state.counters["search_p99_us"] = Percentile(micros, 0.99);
  state.SetLabel("paths=" + ContentHash(answers.bytes()).substr(0, 8));
  return paths;
}

// Compares both on the same queries, leaving out those with no route.
void MeasureBaseline(const Map& map, std::span<const Query> queries,
                     std::span<const Path> paths, benchmark::State& state) {
  const Grid& grid = map.grid();
  GridAStar baseline(map.layers()[0].tree());
  double grid_micros = 0;
  double own_micros = 0;
  double ratios = 0;
  double count = 0;
  for (size_t i = 0; i < queries.size();
       i += std::max<size_t>(1, queries.size() / kBaselineQueries)) {
    const Voxel start(grid.ToGrid(queries[i].start));
    const Voxel goal(grid.ToGrid(queries[i].goal));
    if (paths[i].status != PathStatus::kComplete || start == goal) continue;
    double length = 0;
    grid_micros +=
        MicrosOf([&] { length = baseline.ShortestLength(start, goal); });
    own_micros += MicrosOf(paths[i]);
    ratios += paths[i].length / (length * grid.voxel_size());
    ++count;
  }
  state.counters["grid_us"] = grid_micros / count;
  state.counters["speedup"] = grid_micros / own_micros;
  state.counters["length"] = ratios / count;
}

// Moves a sphere two voxels in radius by one voxel, at the corners of paths,
// which hug geometry.
void MeasureMoves(const std::shared_ptr<const Map>& map,
                  std::span<const Path> paths, benchmark::State& state) {
  const double voxel = map->grid().voxel_size();
  World world(map);
  world.Apply(AddObstacle{"ball", Sphere{2 * voxel}, {}}).value();
  std::vector<double> micros;
  for (const Path& path : paths) {
    if (path.points.size() < 3) continue;
    const Vec3& corner = path.points[path.points.size() / 2];
    world.Apply(MoveObstacle{"ball", corner}).value();
    micros.push_back(MicrosOf([&] {
      world.Apply(MoveObstacle{"ball", corner + Vec3(voxel, 0, 0)}).value();
    }));
  }
  state.counters["move_us"] = Percentile(micros, 0.5);
}

// Shuts goals in, each in a world of its own, so no search learns from another.
void MeasureSealedRooms(const std::shared_ptr<const Map>& map,
                        std::span<const Query> queries,
                        benchmark::State& state) {
  const double voxel = map->grid().voxel_size();
  Pathfinder pathfinder;
  Mean micros;
  for (const Query& query : queries.first(100)) {
    std::vector<Edit> walls;
    for (int side = 0; side < 6; ++side) {
      Vec3 size(13);
      Vec3 offset(0);
      size[side / 2] = 1;
      offset[side / 2] = side % 2 == 0 ? -6 : 6;
      walls.emplace_back(AddObstacle{std::to_string(side),
                                     Cuboid{size * voxel},
                                     {query.goal + offset * voxel}});
    }
    World world(map);
    world.Apply(walls).value();
    const Path path =
        pathfinder.Find(*world.snapshot(), {query.start, query.goal});
    if (path.status == PathStatus::kUnreachable) micros.Add(MicrosOf(path));
  }
  state.counters["room_us"] = micros.value();
}

// Bakes a wall across the middle of the level, with a doorway in open air, and
// shuts the door.
void MeasureDoor(Subject subject, const Map& plain, benchmark::State& state) {
  const Grid& grid = plain.grid();
  const Aabb& bounds = grid.bounds();
  const double voxel = grid.voxel_size();
  const View view(plain.layers()[0]);
  const Box home =
      view.tree().BoxAt(Voxel(grid.ToGrid(subject.queries[0].start))).value();
  const auto roomy = [&](const Box& box) {
    return MinComponent(box.voxels.hi - box.voxels.lo) >= kChunkSide &&
           view.SameComponent(home, box);
  };
  const Box doorway =
      view.tree()
          .NearestBox(grid.ToGrid(bounds.center()), kInfinity, roomy)
          .value();
  const Vec3 door = grid.ToWorld(doorway.voxels.center());
  for (int side = 0; side < 4; ++side) {
    Aabb part{{door.x - voxel, bounds.lo.y, bounds.lo.z},
              {door.x + voxel, bounds.hi.y, bounds.hi.z}};
    const int axis = 1 + side / 2;
    (side % 2 == 0 ? part.hi : part.lo)[axis] =
        door[axis] + (side % 2 == 0 ? -6 : 6) * voxel;
    subject.level.solids.push_back(
        Solid::Create(Cuboid{part.size()}, {part.center()}).value());
  }
  subject.options.bounds = bounds;
  const auto map = Bake(subject.level, subject.options).value();
  const AddObstacle shut_door{"door", Cuboid{Vec3(2, 14, 14) * voxel}, {door}};
  World world(map);
  const SnapshotPtr open = world.snapshot();
  world.Apply(shut_door).value();

  Pathfinder pathfinder;
  std::vector<PathRequest> through;
  Mean open_micros;
  for (const Query& query : subject.queries) {
    if ((query.start.x < door.x) == (query.goal.x < door.x)) continue;
    const PathRequest request{query.start, query.goal};
    const Path path = pathfinder.Find(*open, request);
    if (path.status != PathStatus::kComplete) continue;
    through.push_back(request);
    open_micros.Add(MicrosOf(path));
  }
  const auto refuse = [&](const World& shut, const PathRequest& request) {
    const Path path = pathfinder.Find(*shut.snapshot(), request);
    if (path.status != PathStatus::kUnreachable) {
      throw std::runtime_error("the door leaks");
    }
    return MicrosOf(path);
  };
  Mean micros;
  for (const PathRequest& request : through) micros.Add(refuse(world, request));
  Mean first_micros;
  for (const PathRequest& request : through) {
    World fresh(map);
    fresh.Apply(shut_door).value();
    first_micros.Add(refuse(fresh, request));
  }
  state.counters["door_open_us"] = open_micros.value();
  state.counters["door_us"] = micros.value();
  state.counters["door_first_us"] = first_micros.value();
  state.counters["door_queries"] = micros.count;
}

void Measure(benchmark::State& state, Subject subject) {
  subject.options.threads = 1;
  while (state.KeepRunning()) {
    std::shared_ptr<const Map> map;
    state.counters["bake_ms"] =
        MicrosOf([&] { map = Bake(subject.level, subject.options).value(); }) /
        1e3;
    state.counters["map_MB"] = static_cast<double>(map->MemoryBytes()) / 1e6;
    const std::vector<Path> paths =
        MeasureSearch(Snapshot(map), subject.queries, state);
    MeasureFlight(Snapshot(map), subject.queries, paths, state);
    MeasureMoves(map, paths, state);
    MeasureSealedRooms(map, subject.queries, state);
    MeasureDoor(subject, *map, state);
    MeasureBaseline(*map, subject.queries, paths, state);
  }
}

// Rolling ground, with two triangles a square metre.
Level Hills(int side) {
  Heightmap hills{
      static_cast<size_t>(side) + 1, static_cast<size_t>(side) + 1, {}};
  ForEachVoxel({Voxel(0), {side + 1, side + 1, 1}}, 1, [&](const Voxel& at) {
    hills.samples.push_back(static_cast<uint16_t>(
        32'768 + 20'000 * std::sin(at.x / 17.0) * std::cos(at.y / 23.0)));
  });
  Level level;
  level.triangles = hills.ToTriangles(1, {0, 20}, UpAxis::kY);
  return level;
}

// Bakes two million triangles, and a tenth as many, on all cores.
void MeasureScaling(benchmark::State& state) {
  const auto bake = [](int side, double& megabytes) {
    Level level = Hills(side);
    std::shared_ptr<const Map> map;
    const double micros = MicrosOf([&] {
      map = Bake(std::move(level), {.voxel_size = 0.5, .radii = {0.5}}).value();
    });
    megabytes = static_cast<double>(map->MemoryBytes()) / 1e6;
    return micros / 1e3;
  };
  while (state.KeepRunning()) {
    double small_megabytes = 0;
    double large_megabytes = 0;
    const double before = bake(316, small_megabytes);
    const double large = bake(1000, large_megabytes);
    state.counters["bake_ms"] = large;
    state.counters["map_MB"] = large_megabytes;
    state.counters["time_ratio"] =
        2 * large / (before + bake(316, small_megabytes));
    state.counters["memory_ratio"] = large_megabytes / small_megabytes;
  }
}

Subject CitySubject() {
  const City city(10);
  Subject subject{city.Build(), city.bake_options(), std::vector<Query>(1000)};
  std::mt19937 random;
  for (Query& query : subject.queries) {
    query = {0, city.RandomCrossing(random), city.RandomCrossing(random)};
  }
  return subject;
}

void Register(const std::string& name, const std::function<Subject()>& load) {
  benchmark::RegisterBenchmark(
      name.c_str(), [load](benchmark::State& state) { Measure(state, load()); })
      ->Iterations(1)
      ->Unit(benchmark::kSecond);
}

}  // namespace
}  // namespace airlane

int main(int argc, char** argv) try {
  using airlane::RealLevel;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  airlane::Register("city", airlane::CitySubject);
  if (RealLevel::DataDirectory().empty()) {
    std::cerr << "AIRLANE_DATA_DIR is not set, so only generated levels are "
                 "measured.\n";
  } else {
    for (const RealLevel& level : airlane::RealLevels()) {
      airlane::Register(level.name, [level] {
        return airlane::Subject{level.Read(), level.options(), level.Queries()};
      });
    }
    for (const std::string name : {"nav_test", "dungeon"}) {
      benchmark::RegisterBenchmark(
          ("walk/" + name).c_str(),
          [name](benchmark::State& state) {
            airlane::MeasureWalking(RealLevel{name, true}.Read(), state);
          })
          ->Iterations(1)
          ->Unit(benchmark::kSecond);
    }
  }
  benchmark::RegisterBenchmark("scaling", airlane::MeasureScaling)
      ->Iterations(1)
      ->Unit(benchmark::kSecond);
  benchmark::RegisterBenchmark("swap", airlane::MeasureSwap)
      ->Iterations(1)
      ->Unit(benchmark::kSecond);
  benchmark::RunSpecifiedBenchmarks();
  return 0;
} catch (const std::exception& error) {
  std::cerr << "airlane-bench: " << error.what() << '\n';
  return 1;
}
