#include "engine/octree/sight.h"

#include "engine/octree/part_sieve.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

TEST(Sight, DoesNotSlipBetweenVoxelsThatShareAnEdge) {
  Level level;
  VoxelModel& model = AddVoxels(level);
  model.size = {2, 2, 1};
  model.List({1, 0, 0});
  model.List({0, 1, 0});
  const MapPtr map = Bake(level, {}).value();
  EXPECT_FALSE(
      InSight(map->layers()[0].tree(), {0.5, 0.5, 0.5}, {1.5, 1.5, 0.5}));
}

TEST(Sight, RunsAlongASeamWithTheSlightestSlope) {
  Level level;
  level.solids = {BoxBetween({2, 2, 2}, {4, 4, 4})};
  const MapPtr map = BakeIn(Vec3(4096), level);
  const Octree& tree = map->layers()[0].tree();
  EXPECT_TRUE(
      InSight(tree, {1, 16, 16}, {4000, std::nextafter(16.0, 0.0), 16}));
}

TEST(RecentBlockers, StopWhatPassesThroughAnyOfTheLastFour) {
  RecentBlockers blockers({100, 0, 0});
  const auto stops_at = [&](double x) {
    return blockers.Stop({x, 1.5, -5}, {x, 1.5, 5});
  };
  EXPECT_FALSE(blockers.Stop({99, -1, -1}, {101, 1, 1}));
  for (int x = 0; x < 50; x += 10) blockers.Add({{x, 0, 0}, 1});
  EXPECT_FALSE(stops_at(1));
  for (const double x : {10.1, 21.0, 31.0, 41.9}) EXPECT_TRUE(stops_at(x)) << x;
  EXPECT_FALSE(stops_at(42.01));
  EXPECT_FALSE(blockers.Stop({41, 1, -5}, {41, 1, -0.01}));
}

bool Touches(const GridPoint& from, const GridPoint& to, const VoxelBox& box,
             double clearance) {
  return !ClipSegment(from, to - from, GridPoint(box.lo) - clearance,
                      GridPoint(box.hi) + clearance)
              .empty();
}

// Tries every blocked node and cell.
bool IsClear(const Octree& tree, const GridPoint& from, const GridPoint& to,
             double clearance) {
  bool clear = true;
  tree.ForEachNode([&](const Node* node, const Cube& cube) {
    if (!clear || !Touches(from, to, cube.voxels(), clearance)) return;
    clear = node != nullptr;
    if (node == nullptr || node->is_open() || node->is_branch()) return;
    ForEachVoxel(Cube().voxels(), 1, [&](const Voxel& cell) {
      clear = clear &&
              !(node->chunk()->blocked.Test(cell) &&
                Touches(from, to, cube.VoxelsOf({cell, cell + 1}), clearance));
    });
  });
  return clear;
}

class RandomSight : public SeededTest {
 protected:
  GridPoint Offset() { return GridPoint(PointIn({Vec3(-1), Vec3(1)})); }
};

TEST_P(RandomSight, AgreesWithTryingEveryCellInADeepTreeOfMixedSizes) {
  const Aabb bounds{Vec3(0), Vec3(Uniform(100, 600))};
  Level level;
  for (int i = 0; i < 30; ++i) {
    const Vec3 corner = PointIn(bounds);
    level.solids.push_back(BoxBetween(
        corner, corner + bounds.hi * PointIn({Vec3(0.01), Vec3(0.3)})));
  }
  BakeOptions options{.voxel_size = 1, .bounds = bounds};
  options.plan.gap_voxel_size = 1 << UniformInt(0, 2);
  options.plan.volumes = {{"fine", {Vec3(0), bounds.center()}, 1}};
  World world(Bake(level, options).value());
  world.Apply(AddObstacle{"ball", Sphere{20}, {PointIn(bounds)}}).value();
  const SnapshotPtr snapshot = world.snapshot();
  const Octree& tree = snapshot->view(0).tree();

  RecentBlockers blockers(GridPoint(bounds.center()));
  int seen = 0;
  for (int i = 0; i < 400; ++i) {
    const GridPoint from(PointIn(bounds.Grown(-5)));
    const GridPoint to(PointIn(bounds.Grown(-5)));
    const double clearance = Chance(0.5) ? kClearance : Uniform(0.01, 0.49);
    const bool clear = IsClear(tree, from, to, clearance);
    ASSERT_EQ(InSight(tree, from, to, clearance), clear) << "segment " << i;
    ASSERT_EQ(InSight(tree, from, to, clearance, blockers), clear)
        << "segment " << i;
    int shown = 0;
    const auto on_blocker = [&](const Cube& cube) {
      EXPECT_TRUE(Touches(from, to, cube.voxels(), clearance));
      EXPECT_FALSE(tree.AnyFreeIn(cube.voxels()));
      ++shown;
    };
    ASSERT_EQ(InSight(tree, from, to, clearance, on_blocker), clear);
    ASSERT_EQ(shown, clear ? 0 : 1);
    seen += clear ? 1 : 0;
  }
  EXPECT_GT(seen, 40);
  EXPECT_LT(seen, 380);
}

// Floats are at their worst on long segments that graze small, far cubes.
TEST_P(RandomSight, TheSieveLosesNoPartThatASegmentGrazes) {
  for (int i = 0; i < 5000; ++i) {
    const int level = UniformInt(2, Chance(0.7) ? 6 : 18);
    const Cube cube{
        Voxel(PointIn({Vec3(1 << 19), Vec3(1 << 20)})) >> level << level,
        level};
    const int side = cube.side() / 4;
    const GridPoint corner(cube.origin +
                           Voxel(PointIn({Vec3(0), Vec3(4.99)})) * side);
    const GridPoint through =
        corner + glm::sign(Offset()) * (kClearance * Uniform(0.99, 1));
    GridPoint way = Offset() * std::pow(2, Uniform(-10, 19));
    if (Chance(0.3)) way[UniformInt(0, 2)] *= Chance(0.5) ? 0 : 1e-7;
    const GridPoint from = through - way * (Chance(0.2) ? 0 : Uniform(0, 1));
    const GridPoint to = through + way;

    const uint64_t near = PartSieve(from, to, kClearance).PartsNear(cube);
    const double error = 1e-5 * (cube.side() + glm::distance(from, to));
    ForEachVoxel({Voxel(0), Voxel(4)}, 1, [&](const Voxel& part) {
      const Voxel lo = cube.origin + part * side;
      const bool named = (near & ChunkVoxels::BitOf(part)) != 0;
      ASSERT_EQ(
          Touches(from, to, {lo, lo + side}, kClearance + (named ? error : 0)),
          named)
          << "segment " << i;
    });
  }
}

AIRLANE_RUN_WITH_SEEDS(RandomSight, 4);

}  // namespace
}  // namespace airlane
