#include <cmath>

#include "engine/search/pathfinder.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

Level Floor(double side) {
  Level level;
  AddQuad(level, Vec3(0), {0, 0, side}, {side, 0, 0});
  return level;
}

TEST(Bake, PadsAHullByTheLargestRadiusAndEightVoxelsAndGivesItASky) {
  Level hull;
  AddBoxMesh(hull, Vec3(0), Vec3(10));
  const MapPtr map =
      Bake(hull, {.voxel_size = 0.5, .radii = {1, 0.25, 1}}).value();
  EXPECT_EQ(map->grid().bounds(), (Aabb{Vec3(-5), {15, 110, 15}}));
  ASSERT_EQ(map->layers().size(), 2);
  EXPECT_EQ(map->layers()[0].radius(), 0.25);
}

TEST(Bake, AWallOfNoThicknessBlocksWhereverItLies) {
  for (const double x : {16.0, 17.0, 17.5, 17 + 1e-9}) {
    Level level;
    AddQuad(level, {x, -1, -1}, {0, 40, 0}, {0, 0, 40});
    const Snapshot snapshot(BakeIn(Vec3(32), level));
    EXPECT_EQ(Pathfinder().Find(snapshot, {{4, 4, 4}, {28, 4, 4}}).status,
              PathStatus::kUnreachable)
        << x;
  }
}

TEST(Bake, ASolidOfAnyThinnessBlocksOnAVoxelPlane) {
  for (const double half :
       {1e-12, kRounding / 2, kRounding, 2 * kRounding, kClearance}) {
    Level level;
    level.solids = {BoxBetween({16 - half, -1, -1}, {16 + half, 40, 40})};
    const Snapshot snapshot(BakeIn(Vec3(32), level));
    EXPECT_EQ(Pathfinder().Find(snapshot, {{4, 4, 4}, {28, 4, 4}}).status,
              PathStatus::kUnreachable)
        << half;
  }
}

TEST(Bake, AlignedBoxesLeaveAOneVoxelGapOpen) {
  Level level;
  level.solids = {BoxBetween({10, 0, 0}, {12, 15, 32}),
                  BoxBetween({10, 16, 0}, {12, 32, 32})};
  const Snapshot snapshot(BakeIn(Vec3(32), level));
  const Path path = Pathfinder().Find(snapshot, {{4, 4, 4}, {28, 4, 4}});
  EXPECT_TRUE(Oracle(snapshot).IsFlyable(path.points, 0));
}

TEST(Bake, KeepsTheImportersErrorAwayFromTriangles) {
  Level level = Floor(32);
  level.triangle_error = 2.5;
  const MapPtr map = BakeIn(Vec3(32), level);
  EXPECT_FALSE(map->layers()[0].tree().BoxAt({8, 2, 8}));
  EXPECT_TRUE(map->layers()[0].tree().BoxAt({8, 3, 8}));
}

TEST(Bake, CrossesFiftyKilometresInLittleMemory) {
  Level level;
  for (const Vec3& corner : {Vec3(100, 0, 100), Vec3(49'700, 0, 49'700)}) {
    level.solids.push_back(BoxBetween(corner, corner + Vec3(40, 90, 40)));
    level.solids.push_back(
        BoxBetween(corner + 60.3, corner + Vec3(95, 120, 101)));
  }
  const Aabb bounds{{-3.37, 0.11, -7.93}, {50'001.21, 611.7, 50'013.9}};
  const Snapshot snapshot(
      Bake(level, {.voxel_size = 0.25, .radii = {0.5}, .bounds = bounds})
          .value());
  EXPECT_LT(snapshot.map().MemoryBytes(), 20e6);

  const PathRequest request{{90, 20, 90}, {49'750, 20, 49'750}};
  const Path path = Pathfinder().Find(snapshot, request);
  EXPECT_EQ(path.status, PathStatus::kComplete);
  EXPECT_TRUE(Oracle(snapshot).IsFlyable(path.points, 0.5));
  EXPECT_LT(path.length, 1.01 * glm::distance(request.start, request.goal));
}

TEST(Bake, NamesWhatIsWrong) {
  const auto bake = [](const BakeOptions& options) {
    return Bake(Floor(10), options);
  };
  EXPECT_THAT(bake({.voxel_size = NAN}), IsInvalid("voxel size"));
  EXPECT_THAT(bake({.voxel_size = -1}), IsInvalid("voxel size"));
  EXPECT_THAT(bake({.voxel_size = 2e-6}), IsInvalid("raise the voxel size"));
  EXPECT_THAT(bake({.radii = {-1}}), IsInvalid("radius"));
  EXPECT_THAT(bake({.radii = {}}), IsInvalid("radii"));
  EXPECT_THAT(bake({.bounds = Aabb{Vec3(5), Vec3(1)}}),
              IsInvalid("low corner"));
  EXPECT_THAT(bake({.radii = {3}, .bounds = Aabb{Vec3(0), Vec3(5)}}),
              IsInvalid("no room"));
  EXPECT_THAT(bake({.bounds = Aabb{Vec3(1e11), Vec3(1e11 + 9)}}),
              IsInvalid("from the origin"));
  EXPECT_THAT(Bake({}, {}), IsInvalid("no geometry"));
  EXPECT_THAT(Bake(Floor(NAN), {}), IsInvalid("corner"));
}

TEST(Bake, RefusesWhatWouldNotFitInMemory) {
  const auto exhausted =
      Fails(absl::StatusCode::kResourceExhausted, "raise the voxel size");
  EXPECT_THAT(Bake(Floor(1000), {.voxel_size = 0.001,
                                 .memory_limit_bytes = size_t{64} << 30}),
              exhausted);

  // A point has no area to estimate from, but its radius makes a large sphere.
  Level point;
  point.triangles = {{{Vec3(0), Vec3(0), Vec3(0)}}};
  EXPECT_THAT(Bake(point, {.radii = {2000},
                           .bounds = Aabb{Vec3(-5000), Vec3(5000)},
                           .memory_limit_bytes = 1 << 20}),
              exhausted);
}

TEST(Bake, ReportsProgressFromStartToEnd) {
  std::vector<double> shares;
  ASSERT_THAT(
      Bake(Floor(100),
           {.radii = {0, 1},
            .progress = [&](double share) { shares.push_back(share); }}),
      IsOk());
  EXPECT_TRUE(std::is_sorted(shares.begin(), shares.end()));
  EXPECT_LT(shares.front(), 0.1);
  EXPECT_EQ(shares.back(), 1);
}

class BakedVoxels : public SeededTest {};

TEST_P(BakedVoxels, AreBlockedNearGeometryAndOnlyThere) {
  const MapPtr map = RandomMap();
  const Grid& grid = map->grid();
  const Oracle oracle(map->level(), grid.bounds());
  for (const Layer& layer : map->layers()) {
    for (int i = 0; i < 5000; ++i) {
      const Vec3 point = PointIn(grid.bounds());
      const Voxel voxel(grid.ToGrid(point));
      if (layer.tree().BoxAt(voxel)) {
        const GridPoint clear =
            glm::clamp(grid.ToGrid(point), GridPoint(voxel) + kClearance,
                       GridPoint(voxel + 1) - kClearance);
        ASSERT_GT(oracle.Clearance(grid.ToWorld(clear)), layer.radius());
      } else {
        ASSERT_LE(oracle.Clearance(grid.ToWorld(GridPoint(voxel) + 0.5)),
                  layer.radius() + 0.867 * grid.voxel_size());
      }
    }
  }
}

// A second radius makes it draw the cells, where it would otherwise copy them.
TEST_P(BakedVoxels, OfAVoxelLevelAreItsCellsWhetherCopiedOrDrawn) {
  Level level;
  const VoxelModel& model = AddVoxels(level, RandomVoxelModel());
  const MapPtr copied = Bake(level, {}).value();
  const Octree& tree = copied->layers()[0].tree();
  ForEachVoxel({Voxel(0), model.size}, 1, [&](const Voxel& cell) {
    ASSERT_NE(tree.BoxAt(cell).has_value(), model.IsSolid(cell));
  });
  const MapPtr drawn = Bake(level, {.radii = {0, 0.5}}).value();
  EXPECT_EQ(BoxesOf(tree), BoxesOf(drawn->layers()[0].tree()));
}

AIRLANE_RUN_WITH_SEEDS(BakedVoxels, 8);

}  // namespace
}  // namespace airlane
