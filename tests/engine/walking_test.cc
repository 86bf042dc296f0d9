// What a walker can and cannot do, in levels built to order.

#include <glm/trigonometric.hpp>
#include <numbers>

#include "engine/format/airmap.h"
#include "tests/support/matchers.h"
#include "tests/support/yards.h"

namespace airlane {
namespace {

using testing::HasSubstr;

TEST(Walking, AFlatFloorIsAFewNodesAndAWalkOnItIsStraight) {
  const Snapshot snapshot(BakeYard(Yard()));
  const Ground::Totals& totals = snapshot.map().surfaces()->ground(0).totals();
  EXPECT_EQ(totals.cells, 76 * 76);  // Two columns are lost at each ledge.
  EXPECT_EQ(totals.slabs, 9);

  const Path path = Walk(snapshot, kAcross);
  EXPECT_EQ(path.points, std::vector({kAcross.start, kAcross.goal}));
  EXPECT_FALSE(path.start_snapped || path.goal_snapped);
}

TEST(Walking, GoesRoundAWallThatAFlyerCrosses) {
  const Snapshot snapshot(BakeYard(YardWithBox({9.5, 0, -2}, {10.5, 2, 16})));
  const Path flight =
      Pathfinder().Find(snapshot, {.start = {2, 1, 10}, .goal = {18, 1, 10}});
  EXPECT_LT(flight.length, 17);

  // Round the wall's two corners, by the radius or by a voxel more.
  const Path walk = Walk(snapshot, kAcross);
  EXPECT_GT(walk.length, 2 * std::hypot(7.5, 6.4) + 1);
  EXPECT_LT(walk.length, 2 * std::hypot(7.1, 6.8) + 2);
  for (const Vec3& point : walk.points) EXPECT_EQ(point.y, 0);
}

TEST(Walking, ClimbsStairsAsARampOverTheirEdges) {
  Level level = Yard();
  for (int stair = 0; stair < 10; ++stair) {
    AddBoxMesh(level, {6 + 0.37 * stair, 0, 8}, {20, 0.31 * (stair + 1), 12});
  }
  const PathRequest up = WalkBetween({2, 0, 10}, {18, 3.1, 10});
  const Path path = Walk(level, up);
  ASSERT_EQ(path.status, PathStatus::kComplete);
  EXPECT_EQ(path.points.back(), up.goal);
  EXPECT_LT(path.length, 12.3 + std::hypot(3.7, 3.1) + 0.5);
  EXPECT_EQ(Walk(level, WalkBetween(up.goal, up.start)).status,
            PathStatus::kComplete);
}

// In this test and the next, one voxel holds both heights.
TEST(Walking, RefusesAStepThatIsTooHigh) {
  const auto onto = [](double height) {
    return Walk(YardWithBox({10, 0, 0}, {20, height, 20}),
                WalkBetween({2, 0, 10}, {18, height, 10}))
        .status;
  };
  EXPECT_EQ(onto(0.4), PathStatus::kComplete);
  EXPECT_EQ(onto(0.41), PathStatus::kUnreachable);
}

TEST(Walking, DoesNotFitUnderALowBeam) {
  const auto under = [](double height) {
    return Walk(YardWithBox({10, height, -2}, {10.2, height + 0.1, 22}),
                kAcross)
        .status;
  };
  EXPECT_EQ(under(1.81), PathStatus::kComplete);
  EXPECT_EQ(under(1.79), PathStatus::kUnreachable);
  EXPECT_EQ(under(0.2), PathStatus::kComplete);  // It steps over that.
}

TEST(Walking, AStepCountsByItsHeightWhateverTheSlantOfItsFace) {
  const auto onto = [](double height, double run, double turn, double voxel) {
    const Vec3 onward(std::cos(turn), 0, std::sin(turn));
    const Vec3 across(-4 * onward.z, 0, 4 * onward.x);
    const Vec3 face = onward * run + Vec3(0, height, 0);
    const Vec3 foot(0.03, 0, 0.01);
    Level level;
    AddQuad(level, foot, across, onward * -3.0);
    AddQuad(level, foot, across, face);
    AddQuad(level, foot + face, across, onward * 3.0);
    const Vec3 middle = foot + across / 2.0;
    return Walk(
               Snapshot(Bake(level, {.voxel_size = voxel, .walkers = {kPerson}})
                            .value()),
               WalkBetween(middle - onward * 2.0, middle + face + onward * 2.0))
        .status;
  };
  for (const double voxel : {0.05, 0.2}) {
    for (const double turn : {0.0, 0.8, 2.0, 4.4}) {
      for (const double run : {0.1, 0.35}) {
        EXPECT_EQ(onto(0.39, run, turn, voxel), PathStatus::kComplete);
        EXPECT_EQ(onto(0.42, run, turn, voxel), PathStatus::kUnreachable);
      }
    }
  }
}

// Climbs ten courses, each 0.3 high, that lean back by 0.2 and then have a
// ledge of depth `ledge`. Each has a level top that runs on behind the next.
PathStatus ClimbCourses(double ledge, double turn) {
  const Vec3 onward(std::cos(turn), 0, std::sin(turn));
  const Vec3 across(-4 * onward.z, 0, 4 * onward.x);
  const Vec3 face = onward * 0.2 + Vec3(0, 0.3, 0);
  Vec3 at(0.03, 0, 0.01);
  const Vec3 start = at + across / 2.0 - onward * 2.0;
  Level level;
  AddQuad(level, at, across, onward * -3.0);
  for (int course = 0; course < 10; ++course) {
    AddQuad(level, at, across, face);
    AddQuad(level, at + face, across, onward * 3.0);
    at += face + onward * ledge;
  }
  return Walk(Snapshot(Bake(level, {.voxel_size = 0.2, .walkers = {kPerson}})
                           .value()),
              WalkBetween(start, at + across / 2.0 + onward))
      .status;
}

TEST(Walking, BuriedFacesAndHairlineLedgesMakeNoStairs) {
  for (const double turn : {0.0, 0.35, std::numbers::pi / 4, 4.4}) {
    EXPECT_EQ(ClimbCourses(0, turn), PathStatus::kUnreachable) << turn;
    EXPECT_EQ(ClimbCourses(0.002, turn), PathStatus::kUnreachable) << turn;
    EXPECT_EQ(ClimbCourses(0.3, turn), PathStatus::kComplete) << turn;
  }
}

TEST(Walking, FeetStayAboveAFloorThatASlopeDivesUnder) {
  Level level = Yard();
  AddQuad(level, {4, -1, 12}, {8, 0, -8}, {2.2, 3, 2.2});
  const Snapshot snapshot(BakeYard(level));
  for (int step = 0; step < 50; ++step) {
    const double x = 8 + 0.03 * step;
    const Path path = Walk(snapshot, WalkBetween({x, 1, x}, {2, 0, 2}));
    ASSERT_EQ(path.status, PathStatus::kComplete) << x;
    for (const Vec3& point : path.points) EXPECT_GT(point.y, -0.01) << x;
  }
}

TEST(Walking, ClimbsRampsUpToItsSlope) {
  const PathRequest up = WalkBetween({2, 0, 10}, {18, 3, 10});
  const Path gentle = Walk(YardWithRamp(45), up);
  EXPECT_NEAR(gentle.length, 13 + std::hypot(3, 3), 0.05);
  EXPECT_EQ(Walk(YardWithRamp(46), up).status, PathStatus::kUnreachable);
  EXPECT_EQ(Walk(YardWithRamp(55), up, {0.4, 1.8, 0.4, 60}).status,
            PathStatus::kComplete);
  // A wheel takes no step at all.
  EXPECT_EQ(Walk(YardWithRamp(30), up, {0.4, 1.8, 0}).status,
            PathStatus::kComplete);
}

TEST(Walking, TellsAFloorFromTheOneAboveIt) {
  const Snapshot snapshot(BakeYard(YardWithRamp(30)));
  EXPECT_EQ(Walk(snapshot, WalkBetween({16, 0, 2}, {16, 0, 18})).length, 16);
  const Path up = Walk(snapshot, WalkBetween({16, 0, 10}, {16, 3, 10}));
  EXPECT_EQ(up.status, PathStatus::kComplete);
  EXPECT_GT(up.length, 20);
}

TEST(Walking, KeepsItsRadiusFromALedge) {
  // Two floors, and a bridge between their far ends whose edges are not on the
  // lines of the grid.
  Level level;
  AddQuad(level, Vec3(0), {0, 0, 20}, {7.9, 0, 0});
  AddQuad(level, {12.1, 0, 0}, {0, 0, 20}, {7.9, 0, 0});
  EXPECT_EQ(Walk(level, kAcross).status, PathStatus::kUnreachable);
  AddQuad(level, {7.9, 0, 16.1}, {0, 0, 1.8}, {4.2, 0, 0});
  const Path path = Walk(level, kAcross);
  ASSERT_EQ(path.points.size(), 4);
  for (const Vec3& corner : {path.points[1], path.points[2]}) {
    EXPECT_GE(corner.z, 16.1 + kPerson.radius);
  }
}

TEST(Walking, StepsOverTheCracksBetweenPlanks) {
  Level level;
  for (int plank = 0; plank < 60; ++plank) {
    AddQuad(level, {plank / 3.0, 0, 8}, {0, 0, 4}, {0.3, 0, 0});
  }
  EXPECT_EQ(Walk(level, kAcross).length, 16);
}

TEST(Walking, AVoxelLevelIsExact) {
  Level level;
  VoxelModel& model = AddVoxels(level);
  model.size = {40, 6, 3};
  for (int x = 0; x < 40; ++x) model.List({x, x < 20 ? 0 : 1, 1});
  const Walker walker{0, 2, 1};
  const Snapshot snapshot(Bake(level, {.walkers = {walker}}).value());
  const Path path =
      Walk(snapshot, WalkBetween({0.5, 1, 1.5}, {39.5, 2, 1.5}), walker);
  EXPECT_EQ(path.status, PathStatus::kComplete);
  EXPECT_EQ(snapshot.map().surfaces()->ground(0).totals().cells, 40);
}

TEST(Walking, GoesByTheMapsUpAxis) {
  const auto turned = [](const Vec3& point) {
    return Vec3(point.x, point.z, point.y);
  };
  Level level = YardWithRamp(30);
  const PathRequest request = WalkBetween({16, 0, 10}, {16, 3, 10});
  const Path upright = Walk(level, request);
  for (Triangle& triangle : level.triangles) {
    for (Vec3& corner : triangle.corners) corner = turned(corner);
  }
  level.up = UpAxis::kZ;
  const Snapshot snapshot(
      Bake(level, {.voxel_size = kYardVoxel, .walkers = {kPerson}}).value());
  const Path path = Pathfinder().Find(
      snapshot, WalkBetween(turned(request.start), turned(request.goal)));
  EXPECT_NEAR(path.length, upright.length, 0.01);
}

TEST(Walking, CrossesVolumesOfAnySizeButNoBlockedGap) {
  BakeOptions options{.walkers = {kPerson},
                      .plan = {{{"fine", {{0, -1, 0}, {8, 6, 20}}, 0.25},
                                {"coarse", {{12, -1, 0}, {20, 6, 20}}, 0.5}}}};
  EXPECT_EQ(Walk(Snapshot(Bake(Yard(), options).value()), kAcross).length, 16);
  options.plan.gap = Gap::kBlocked;
  EXPECT_EQ(Walk(Snapshot(Bake(Yard(), options).value()), kAcross).status,
            PathStatus::kUnreachable);
}

TEST(Walking, NobodyStandsInsideWhatIsFilled) {
  const Level level = YardWithBox({8, -1, 8}, {12, 4, 12});
  const PathRequest inside = WalkBetween({9.5, 0, 10}, {10.5, 0, 10});
  EXPECT_EQ(Walk(level, inside).status, PathStatus::kComplete);
  const Snapshot filled(Bake(level, {.voxel_size = kYardVoxel,
                                     .walkers = {kPerson},
                                     .filled = {{2, 12}}})
                            .value());
  EXPECT_EQ(Walk(filled, inside).status, PathStatus::kStartBlocked);
}

TEST(Walking, SurfacesAreStoredOnlyIfAskedForAndSurviveAFile) {
  const MapPtr map = BakeYard(YardWithRamp(30));
  const std::string file = EncodeAirmap(*map).value();
  const MapPtr loaded = DecodeAirmap(file).value();
  const PathRequest request = WalkBetween({16, 0, 10}, {16, 3, 10});
  EXPECT_TRUE(SameAnswer(Walk(Snapshot(loaded), request),
                         Walk(Snapshot(map), request)));
  EXPECT_EQ(OutlineAirmap(file).value().walkers, std::vector({kPerson}));
  EXPECT_EQ(EncodeAirmap(*loaded).value(), file);

  const MapPtr plain = BakeYard(YardWithRamp(30), {});
  EXPECT_EQ(plain->surfaces(), nullptr);
  EXPECT_EQ(plain->MemoryBytes(),
            map->MemoryBytes() - map->surfaces()->MemoryBytes());
  EXPECT_THAT(EncodeAirmap(*plain).value(), testing::Not(HasSubstr("surf")));
}

TEST(Walking, ACrateBlocksACorridorAndItsTopCanBeStoodOn) {
  Level level;
  AddQuad(level, {0, 0, 9}, {0, 0, 2}, {20, 0, 0});
  World world(BakeYard(level));
  const PathRequest on_top = WalkBetween({9.6, 1, 10}, {10.4, 1, 10});
  AddObstacle crate = BoxObstacle("crate", {9, 0, 9}, {11, 1, 11});
  ASSERT_THAT(world.Apply(crate), IsOk());
  EXPECT_EQ(Walk(*world.snapshot(), kAcross).status, PathStatus::kUnreachable);
  EXPECT_EQ(Walk(*world.snapshot(), on_top).points,
            std::vector({on_top.start, on_top.goal}));

  PathRequest ghost = kAcross;
  ghost.ignore.names = {"crate"};
  EXPECT_EQ(Pathfinder().Find(*world.snapshot(), ghost).length, 16);

  // Sunk to a step, it is crossed by its top.
  ASSERT_THAT(world.Apply(MoveObstacle{"crate", {10, -0.125, 10}}), IsOk());
  const Path over = Walk(*world.snapshot(), kAcross);
  EXPECT_THAT(over.points,
              testing::Contains(testing::Truly(
                  [](const Vec3& point) { return point.y == 0.375; })));

  ASSERT_THAT(world.Apply(RemoveObstacle{"crate"}), IsOk());
  EXPECT_EQ(Walk(*world.snapshot(), kAcross).length, 16);
}

TEST(Walking, NeitherAZoneNorAnObstacleWithAThresholdIsStoodOn) {
  World world(BakeYard(Yard()));
  AddObstacle cart = BoxObstacle("cart", {8, 0, 2}, {12, 1, 6});
  cart.movement_threshold = 0.5;
  ASSERT_THAT(world.Apply(cart), IsOk());
  EXPECT_EQ(
      Walk(*world.snapshot(), WalkBetween({10, 1.5, 4}, {10, 1.5, 4})).status,
      PathStatus::kStartBlocked);

  PathRequest request = kAcross;
  request.forbidden_zones = {"lava"};
  ASSERT_THAT(world.Apply(AddZone{
                  "pool", Cuboid{{2, 0.1, 40}}, {{10, 0, 10}}, {"lava"}}),
              IsOk());
  EXPECT_EQ(Walk(*world.snapshot(), kAcross).length, 16);
  EXPECT_EQ(Walk(*world.snapshot(), request).status, PathStatus::kUnreachable);
  ASSERT_THAT(world.Apply(MoveZone{"pool", {30, 0, 10}}), IsOk());
  EXPECT_EQ(Walk(*world.snapshot(), request).length, 16);
}

TEST(Walking, AZoneBlocksIfItIsFlushWithTheFloorButNotIfItIsBuried) {
  PathRequest request = kAcross;
  request.forbidden_zones = {"lava"};
  const auto with_top_at = [&](double top) {
    World world(BakeYard(Yard()));
    world
        .Apply(AddZone{
            "pool", Cuboid{{2, 1, 40}}, {{10, top - 0.5, 10}}, {"lava"}})
        .value();
    return Pathfinder().Find(*world.snapshot(), request).status;
  };
  EXPECT_EQ(with_top_at(0), PathStatus::kUnreachable);
  EXPECT_EQ(with_top_at(-0.05), PathStatus::kComplete);
}

}  // namespace
}  // namespace airlane
