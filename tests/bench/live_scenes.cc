#include "tests/bench/live_scenes.h"

#include <numeric>
#include <random>
#include <string>

#include "engine/search/pathfinder.h"
#include "engine/world/world.h"
#include "tests/bench/timing.h"

namespace airlane {
namespace {

constexpr size_t kSearches = 2000;
constexpr size_t kSearchesPerMove = 100;
constexpr int kMovers = 10;
constexpr int kSlotVoxels = 12;

// A wall across the middle of the map. Its slot is as far to one side as the
// queries can go, which in open space is the map's edge.
std::vector<AddObstacle> WallWithASlot(const Trial& trial) {
  const Grid& grid = trial.map->grid();
  const View view(trial.map->layers()[0]);
  const Octree& tree = view.tree();
  const ComponentId home = view.ComponentOf(
      tree.BoxAt(Voxel(grid.ToGrid(trial.subject.queries[0].start))).value());
  VoxelBox wall = tree.extent();
  wall.lo.x = static_cast<int>(wall.center().x);
  wall.hi.x = wall.lo.x + 2;
  int slot_end = 0;
  tree.ForEachBoxIn(wall, [&](const Box& box) {
    if (view.ComponentOf(box) != home) return;
    slot_end = std::max(slot_end, box.voxels.hi.z);
  });
  Aabb near = grid.ToWorld(wall.Grown(kSlotVoxels));
  near.lo.x = grid.ToWorld(wall).lo.x;
  near.hi.x = grid.ToWorld(wall).hi.x;
  Aabb far = near;
  const double radius = view.layer().radius();
  far.lo.z = grid.ToWorld(GridPoint(slot_end)).z + radius;
  near.hi.z = far.lo.z - 2 * radius - kSlotVoxels * grid.voxel_size();
  return {{"near", Cuboid{near.size()}, {near.center()}},
          {"far", Cuboid{far.size()}, {far.center()}}};
}

std::shared_ptr<const Map> Rebaked(const Trial& trial,
                                   std::span<const AddObstacle> obstacles) {
  Subject subject = trial.subject;
  for (const AddObstacle& each : obstacles) {
    subject.level.solids.push_back(
        Solid::Create(each.shape, each.pose).value());
  }
  subject.options.bounds = trial.map->grid().bounds();
  return Bake(subject.level, subject.options).value();
}

double Sum(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

// The two take turns of a hundred searches. Before each of the world's turns,
// its movers take a step.
void MeasureScene(const Trial& trial, const std::string& name,
                  const std::vector<AddObstacle>& obstacles) {
  const Snapshot rebaked(Rebaked(trial, obstacles));
  Pathfinder pathfinder;
  std::vector<PathRequest> requests;
  for (const Query& query : trial.subject.queries) {
    const PathRequest request{
        .start = query.start, .goal = query.goal, .snap_distance = 0};
    if (pathfinder.Find(rebaked, request).status == PathStatus::kComplete) {
      requests.push_back(request);
    }
  }
  if (requests.empty()) return;

  World world(trial.map);
  world.Apply(std::vector<Edit>(obstacles.begin(), obstacles.end())).value();
  std::vector<AddObstacle> movers = SpheresOnPaths(trial, kMovers, 2, 2);
  for (AddObstacle& mover : movers) mover.name += "-mover";

  std::vector<double> live_micros;
  std::vector<double> baked_micros;
  Mean length;
  Mean expansions;
  for (size_t first = 0; first < kSearches; first += kSearchesPerMove) {
    for (AddObstacle& mover : movers) {
      mover.pose.position.x += trial.map->grid().voxel_size();
    }
    world.Apply(std::vector<Edit>(movers.begin(), movers.end())).value();
    const auto take_turn = [&](const Snapshot& snapshot) {
      std::vector<Path> paths(kSearchesPerMove);
      for (size_t i = 0; i < paths.size(); ++i) {
        paths[i] =
            pathfinder.Find(snapshot, requests[(first + i) % requests.size()]);
      }
      return paths;
    };
    const std::vector<Path> live = take_turn(*world.snapshot());
    const std::vector<Path> baked = take_turn(rebaked);
    for (size_t i = 0; i < live.size(); ++i) {
      if (live[i].length == 0) continue;  // A mover is in the way.
      live_micros.push_back(MicrosOf(live[i]));
      baked_micros.push_back(MicrosOf(baked[i]));
      length.Add(live[i].length / baked[i].length);
      expansions.Add(live[i].expansions);
    }
  }
  const double p99 = Percentile(live_micros, 0.99);
  trial.figures[name + "_us"] = Sum(live_micros) / length.count;
  trial.figures[name + "_p99_us"] = p99;
  trial.figures[name + "_time"] = Sum(live_micros) / Sum(baked_micros);
  trial.figures[name + "_p99"] = p99 / Percentile(baked_micros, 0.99);
  trial.figures[name + "_length"] = length.value();
  trial.figures[name + "_expansions"] = expansions.value();
}

}  // namespace

std::vector<AddObstacle> SpheresOnPaths(const Trial& trial, int count,
                                        double least, double most) {
  std::mt19937 random(static_cast<uint32_t>(count));
  std::uniform_real_distribution<double> share;
  std::vector<AddObstacle> spheres;
  while (std::ssize(spheres) < count) {
    const std::vector<Vec3>& points =
        trial.paths[random() % trial.paths.size()].points;
    if (points.empty()) continue;
    const size_t segment = random() % (points.size() - 1);
    const Vec3 center =
        glm::mix(points[segment], points[segment + 1], share(random));
    const double radius = glm::mix(least, most, share(random));
    spheres.push_back({std::to_string(spheres.size()),
                       Sphere{radius * trial.map->grid().voxel_size()},
                       {center}});
  }
  return spheres;
}

void MeasureLiveScenes(const Trial& trial) {
  const Grid& grid = trial.map->grid();
  const double side = MinComponent(grid.bounds().size()) / grid.voxel_size();
  MeasureScene(trial, "small", SpheresOnPaths(trial, 1000, 1, 4));
  MeasureScene(trial, "large",
               SpheresOnPaths(trial, 12, 0.08 * side, 0.16 * side));
  MeasureScene(trial, "wall", WallWithASlot(trial));
}

}  // namespace airlane
