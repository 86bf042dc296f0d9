// Levels for tests: some built to order, and some random.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <random>
#include <vector>

#include "engine/bake/bake.h"
#include "engine/bake/map.h"
#include "engine/search/path.h"
#include "engine/world/batch.h"
#include "engine/world/snapshot.h"
#include "engine/world/world.h"

namespace airlane {

using MapPtr = std::shared_ptr<const Map>;

Solid BoxBetween(const Vec3& lo, const Vec3& hi);
AddObstacle BoxObstacle(const std::string& name, const Vec3& lo,
                        const Vec3& hi);

// Adds the parallelogram with a corner and two sides. It faces along u × v.
void AddQuad(Level& level, const Vec3& corner, const Vec3& u, const Vec3& v);

// Adds the twelve triangles of a box, facing outward.
void AddBoxMesh(Level& level, const Vec3& lo, const Vec3& hi);

// Gives the level a voxel model, which the test may go on changing.
VoxelModel& AddVoxels(Level& level, VoxelModel model = {});

// Bakes with unit voxels, in bounds from the origin to `size`.
MapPtr BakeIn(const Vec3& size, Level level = {},
              std::vector<double> radii = {0});

// A 64³ space cut in two by a wall at x = 30 to 34, which has a doorway from 28
// to 36 on both other axes.
MapPtr TwoRooms(std::vector<double> radii = {0});

AddObstacle Door();  // Shuts that doorway.
inline const PathRequest kThroughTheDoor{.start = {5, 5, 5},
                                         .goal = {60, 5, 5}};

// A long search. To get round the wall, which leaves only a far corner open,
// plain A* must expand most of the clutter before it.
MapPtr Cluttered();
AddObstacle DetourWall();
inline const PathRequest kDetour{
    .start = {100, 2, 2},
    .goal = {120, 2, 2},
    .search = {.heuristic = Heuristic::kEuclidean}};

// Runs once for each of a range of seeds, which the test's name shows.
// AIRLANE_FIRST_SEED moves the range.
class SeededTest : public testing::TestWithParam<int> {
 public:
  static testing::internal::ParamGenerator<int> Seeds(int count);

 protected:
  double Uniform(double least, double most);
  int UniformInt(int least, int most);
  bool Chance(double probability) { return Uniform(0, 1) < probability; }
  Vec3 PointIn(const Aabb& box);

  // Scattered solid cells, and walls with pinholes or none.
  VoxelModel RandomVoxelModel();

  // Triangles, shapes and perhaps cells, at an odd voxel size and in unaligned
  // bounds some 50 voxels across.
  void RandomScene(Level& level, BakeOptions& options);
  MapPtr RandomMap();

  // From specks to slabs that cut a space of that size in two.
  static constexpr int kShapeKinds = 5;
  Shape RandomShape(int kind, double size);
  Pose RandomPose(const Aabb& within);

  // Of any kind. Some lie outside `bounds`.
  AddObstacle RandomObstacle(const std::string& name, const Aabb& bounds);

  // Of any kind but a mesh, with its name as its tag.
  AddZone RandomZone(const std::string& name, const Aabb& bounds);

  // A random map with up to four obstacles.
  std::unique_ptr<World> RandomWorld();

  // Uses each option about its two ends some of the time.
  PathRequest RandomRequest(const Map& map);

 private:
  std::mt19937 random_{static_cast<unsigned>(GetParam())};
};

#define AIRLANE_RUN_WITH_SEEDS(suite, count)                      \
  INSTANTIATE_TEST_SUITE_P(Seed, suite, SeededTest::Seeds(count), \
                           testing::PrintToStringParamName())

// With a new pathfinder.
Path Find(const MapPtr& map, const PathRequest& request);
Path Find(const World& world, const PathRequest& request);

// All but the time and the revision.
testing::AssertionResult SameAnswer(const Path& a, const Path& b);

std::vector<VoxelBox> BoxesOf(const Octree& tree);

}  // namespace airlane
