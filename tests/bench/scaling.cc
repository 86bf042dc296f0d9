#include "tests/bench/scaling.h"

#include <cmath>

#include "client/examples/city.h"
#include "client/import/heightmap_file.h"
#include "engine/search/pathfinder.h"
#include "engine/world/snapshot.h"
#include "tests/bench/timing.h"
#include "tests/bench/worlds.h"

namespace airlane {
namespace {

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

struct Town {
  explicit Town(int blocks)
      : city(blocks), map(Bake(city.Build(), city.bake_options()).value()) {}

  // Each query crosses one block from corner to corner, and is new. They keep
  // to a square of that many blocks a side.
  std::vector<Path> Search(int blocks, Mean& micros) {
    const Snapshot snapshot(map);
    std::vector<Path> paths;
    while (paths.size() < 1000) {
      const Vec3 start = city.RandomCrossing(random);
      const Vec3 goal = start + Vec3(City::kBlock, 0, City::kBlock);
      if (std::max(goal.x, goal.z) > (blocks - 0.5) * City::kBlock) continue;
      paths.push_back(pathfinder.Find(snapshot, {start, goal}));
      micros.Add(MicrosOf(paths.back()));
    }
    return paths;
  }

  void Measure(int blocks) {
    move_micros.Add(MicrosToMove(map, Search(blocks, query_micros)));
  }

  City city;
  std::shared_ptr<const Map> map;
  std::mt19937 random;
  Pathfinder pathfinder;
  Mean query_micros;
  Mean move_micros;
};

}  // namespace

void MeasureBakeScaling(benchmark::State& state) {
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

void MeasureLocalWork(benchmark::State& state) {
  constexpr int kFewBlocks = 10;
  constexpr int kManyBlocks = 32;
  Town small(kFewBlocks);
  Town large(kManyBlocks);
  Mean district;
  while (state.KeepRunning()) {
    for (int round = 0; round < 40; ++round) {
      small.Measure(kFewBlocks);
      large.Measure(kManyBlocks);
      large.Search(kFewBlocks, district);
    }
  }
  state.counters["district_ratio"] =
      district.value() / small.query_micros.value();
  state.counters["query_us"] = large.query_micros.value();
  state.counters["query_ratio"] =
      large.query_micros.value() / small.query_micros.value();
  state.counters["move_us"] = large.move_micros.value();
  state.counters["move_ratio"] =
      large.move_micros.value() / small.move_micros.value();
  state.counters["memory_ratio"] =
      static_cast<double>(large.map->MemoryBytes()) /
      static_cast<double>(small.map->MemoryBytes());
}

}  // namespace airlane
