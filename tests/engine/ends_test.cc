// Starts and goals where games put them: on floors, against walls, and far from
// the origin.

#include "engine/flight/route_check.h"
#include "engine/geometry/checks.h"
#include "engine/spatial/surveyor.h"
#include "tests/support/fields.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"

namespace airlane {
namespace {

Level RoomWithPartition(bool faces_east) {
  Level level;
  AddBoxMesh(level, {-8, 0, -4}, {8, 6, 4});
  const Vec3 up(0, 6, 0);
  const Vec3 across(0, 0, 8);
  AddQuad(level, {0, 0, -4}, faces_east ? up : across,
          faces_east ? across : up);
  return level;
}

bool PassesTheCheck(const Snapshot& snapshot, const std::vector<Vec3>& points) {
  return !CheckRoute(snapshot, {points}).value().has_value();
}

TEST(AnEnd, OnTheGroundSnapsUnlessThatIsForbidden) {
  const MapPtr map = BakeFor(0.5, Field(20));
  for (const double feet : {-0.05, -0.001, 0.0, 0.05}) {
    const Path path = Find(map, {{0, 5, 0}, {12, feet, 0}});
    ASSERT_EQ(path.status, PathStatus::kComplete) << feet;
    EXPECT_TRUE(path.goal_snapped);
    EXPECT_LT(glm::distance(path.points.back(), {12, 0.5, 0}), 0.01);
    EXPECT_EQ(
        Find(map,
             {.start = {0, 5, 0}, .goal = {12, feet, 0}, .snap_distance = 0})
            .status,
        PathStatus::kGoalBlocked);
  }
}

TEST(AnEnd, InACornerComesOutOfIt) {
  const Path path =
      Find(BakeFor(0.5, RoomWithPartition(true)), {{-4, 3, 0}, {-8, 0, -4}});
  ASSERT_EQ(path.status, PathStatus::kComplete);
  EXPECT_LT(glm::distance(path.points.back(), {-7.5, 0.5, -3.5}), 0.02);
}

TEST(AnEnd, BarelyUnderAnUpperFloorGoesOnTopAndOneWellUnderItDoesNot) {
  Level level = Field(20);
  AddQuad(level, {-5, 4, -5}, {0, 0, 10}, {10, 0, 0});
  const MapPtr map = BakeFor(0.5, level);
  EXPECT_NEAR(Find(map, {{0, 2, 0}, {0, 3.95, 0}}).points.back().y, 4.5, 0.01);
  EXPECT_NEAR(Find(map, {{0, 6, 0}, {0, 3.7, 0}}).points.back().y, 3.5, 0.01);
}

TEST(AnEnd, OnTheGroundStaysOutOfTheVoidUnderIt) {
  Level level = Field(20);
  AddQuad(level, {-5, -4, -5}, {0, 0, 10}, {10, 0, 0});
  const MapPtr map = BakeFor(0.5, level);
  EXPECT_EQ(Find(map, {{7, 0, 7}, {0, -4, 0}}).status,
            PathStatus::kUnreachable);
}

TEST(AnEnd, BuriedUnderAStepComesUpThroughIt) {
  for (const double step : {0.2, 0.5}) {
    Level level;
    AddQuad(level, {-9, 0, -9}, {0, 0, 18}, {9.2, 0, 0});
    AddQuad(level, {-2, 0, -9}, {0, 0, 18}, {0, step, 0});
    AddQuad(level, {-2, step, -9}, {0, 0, 18}, {11, 0, 0});
    const MapPtr map = Bake(level, {.voxel_size = 0.25,
                                    .radii = {0.5},
                                    .bounds = Aabb{Vec3(-12), Vec3(12)}})
                           .value();
    for (const double feet : {-0.05, 0.0, 0.05}) {
      const Path path = Find(map, {{-6, 0, 0}, {0, feet, 0}});
      ASSERT_EQ(path.status, PathStatus::kComplete);
      EXPECT_NEAR(path.points.back().y, step + 0.5, 0.01);
    }
  }
}

TEST(AnEnd, OnAnObstacleGoesOnTopOfIt) {
  const std::vector<Vec3> corners = {
      {-2, 0, -2}, {-2, 0, 2}, {2, 0, 2}, {2, 0, -2}, {0, -3, 0}};
  const Mesh deck{corners, {{0, 1, 2}, {0, 2, 3}}};
  const Mesh rock{
      corners,
      {{0, 1, 2}, {0, 2, 3}, {1, 0, 4}, {2, 1, 4}, {3, 2, 4}, {0, 3, 4}}};
  for (const Mesh& mesh : {deck, rock}) {
    World world(BakeFor(0.5, Field(20)));
    ASSERT_THAT(world.Apply(AddObstacle{"it", mesh, {Vec3(0, 5, 0)}}), IsOk());
    for (const double feet : {4.95, 4.999, 5.0, 5.05}) {
      const Path path = Find(world, {{9, 1, 0}, {0, feet, 0}});
      ASSERT_EQ(path.status, PathStatus::kComplete) << feet;
      EXPECT_NEAR(path.points.back().y, 5.5, 0.01) << feet;
    }
  }
}

TEST(AnEnd, OnASurfaceTakesTheSideThatConnects) {
  for (const bool faces_east : {false, true}) {
    const MapPtr map = BakeFor(0.5, RoomWithPartition(faces_east));
    for (const double side : {-1.0, 1.0}) {
      const Vec3 inside(4 * side, 3, 0);
      for (const Vec3& on : {Vec3(0, 3, 0), Vec3(2 * side, 0, 0),
                             Vec3(2 * side, 6, 0), Vec3(8 * side, 3, 0)}) {
        EXPECT_EQ(Find(map, {inside, on}).status, PathStatus::kComplete)
            << ToString(on);
        EXPECT_EQ(Find(map, {on, inside}).status, PathStatus::kComplete)
            << ToString(on);
      }
    }
  }
}

TEST(AnEnd, OnAWallTakesTheSideThatADoorLeavesOpen) {
  Level level;
  AddQuad(level, {32, 0, 0}, {0, 64, 0}, {0, 0, 50});
  World world(BakeIn(Vec3(64), level));
  const PathRequest request{{5, 5, 5}, {32, 5, 5}};
  EXPECT_GT(Find(world, request).points.back().x, 32);
  ASSERT_THAT(world.Apply(BoxObstacle("door", {31, -1, 49}, {33, 65, 65})),
              IsOk());
  EXPECT_NEAR(Find(world, request).length, 27, 0.1);
}

TEST(AnEnd, NeverCrossesAWallThatHasRoomOnItsOwnSide) {
  for (const bool faces_east : {false, true}) {
    const MapPtr map = BakeFor(0.5, RoomWithPartition(faces_east));
    for (const double depth : {0.002, 0.05, 0.3}) {
      for (const double snap : {kDefaultSnap, 3.0}) {
        EXPECT_EQ(Find(map, {.start = {-4, 3, 0},
                             .goal = {depth, 3, 0},
                             .snap_distance = snap})
                      .status,
                  PathStatus::kUnreachable);
        EXPECT_EQ(Find(map, {.start = {-4, 3, 0},
                             .goal = {depth, 0, 0},
                             .snap_distance = snap})
                      .status,
                  PathStatus::kUnreachable);
      }
    }
  }
}

TEST(AnEnd, ALittleIntoARockOrAThickWallComesOut) {
  Level level = Field(20);
  AddBoxMesh(level, {-4, 0, -4}, {4, 8, 4});
  AddBoxMesh(level, {10, 0, -4}, {10.6, 8, 4});
  const MapPtr map = BakeFor(0.5, level);
  EXPECT_NEAR(Find(map, {{-10, 3, 0}, {-3.99, 3, 0}}).points.back().x, -4.5,
              0.01);
  EXPECT_NEAR(Find(map, {{-10, 3, 0}, {10.1, 3, 0}}).points.back().x, 9.5,
              0.01);
  EXPECT_EQ(Find(map, {{-10, 3, 0}, {-3.8, 3, 0}}).status,
            PathStatus::kUnreachable);
}

TEST(AnEnd, BarelyIntoAWallThatCarriesARoofComesOutOnItsOwnSide) {
  for (const double eaves :
       {4.0, 3.9}) {  // It lies on the wall, or overlaps it.
    Level level = Field(20);
    AddBoxMesh(level, {0, 0, -8}, {0.2, 4, 8});
    AddBoxMesh(level, {-2, eaves, -8}, {2, 4.2, 8});
    const MapPtr map = BakeFor(0.5, level);
    EXPECT_NEAR(Find(map, {{-5, 2, 0}, {0.001, 2, 0}}).length, 4.5, 0.02);
    EXPECT_NEAR(Find(map, {{5, 2, 0}, {0.199, 2, 0}}).length, 4.3, 0.02);
  }
}

TEST(AnEnd, BarelyIntoACeilingComesDown) {
  Level slab = Field(20);
  AddBoxMesh(slab, {-5, 3, -5}, {5, 3.1, 5});
  const MapPtr map = BakeFor(0.5, slab);
  EXPECT_NEAR(Find(map, {{0, 1, 0}, {0, 3.001, 0}}).length, 1.5, 0.02);
  EXPECT_NEAR(Find(map, {{0, 6, 0}, {0, 3.05, 0}}).length, 2.4, 0.02);

  Level room;
  AddBoxMesh(room, {-8, 0, -8}, {8, 3, 8});
  EXPECT_NEAR(
      Find(BakeFor(0.5, Flipped(room)), {{0, 1, 0}, {0, 3.001, 0}}).length, 1.5,
      0.02);
}

TEST(AnEnd, OnTheSideOfAFloatingBlockOrDeepInAPlateComesOut) {
  Level level;
  AddBoxMesh(level, {-30, -1, -30}, {0, 0, 30});
  AddBoxMesh(level, {10, 3, -2}, {14, 3.4, 2});
  const MapPtr map = BakeFor(0.5, level);
  const Path to_side = Find(map, {{5, 3.05, 0}, {10, 3.05, 0}});
  ASSERT_EQ(to_side.status, PathStatus::kComplete);
  EXPECT_LT(to_side.length, 5);
  EXPECT_NEAR(Find(map, {{-9, 5, 0}, {-9, -0.3, 0}}).length, 4.5, 0.02);
}

TEST(AnEnd, ThatIsFreeByTheTrueShapesIsGoodAmongCoarseVoxels) {
  const Snapshot snapshot(
      Bake(Hills(), {.voxel_size = 4, .radii = {0.5}}).value());
  const Vec3 start(14, HillHeight(14, 18) + 0.7, 18);
  const Vec3 goal(42, HillHeight(42, 18) + 0.7, 18);
  Pathfinder pathfinder;
  EXPECT_TRUE(Surveyor(snapshot, pathfinder).Answer(IsFree{goal}).value().free);
  for (const bool curved : {false, true}) {
    PathRequest request{.start = start, .goal = goal, .snap_distance = 0};
    if (curved) request.curve.emplace();
    const Path path = pathfinder.Find(snapshot, request);
    ASSERT_EQ(path.status, PathStatus::kComplete);
    EXPECT_EQ(path.points.front(), start);
    EXPECT_EQ(path.points.back(), goal);
    EXPECT_TRUE(Oracle(snapshot).IsFlyable(path.points, 0.5));
    EXPECT_TRUE(PassesTheCheck(snapshot, path.points));
  }
  EXPECT_FALSE(PassesTheCheck(snapshot, {start, goal - Vec3(0, 0.4, 0)}));
  // It touches nothing, but is under the ground.
  EXPECT_FALSE(PassesTheCheck(snapshot, {{14, -2, 18}, {15, -2, 18}}));
}

TEST(GoalTolerance, NeedsSightThroughTheLevelButNotThroughObstacles) {
  Level level = Field(20);
  AddQuad(level, {0, 0, -10}, {0, 10, 0}, {0, 0, 20});
  World world(BakeFor(0.5, level));
  const Path over = Find(
      world, {.start = {-10, 2, 0}, .goal = {1, 0, 0}, .goal_tolerance = 3});
  ASSERT_EQ(over.status, PathStatus::kComplete);
  EXPECT_GT(over.points.back().x, 0);
  EXPECT_NEAR(glm::distance(over.points.back(), {1, 0, 0}), 3, 1e-3);
  EXPECT_FALSE(over.goal_snapped);

  ASSERT_THAT(world.Apply(AddObstacle{"target", Sphere{3}, {{-10, 5, 10}}}),
              IsOk());
  EXPECT_NEAR(
      Find(world,
           {.start = {-10, 5, -10}, .goal = {-10, 5, 10}, .goal_tolerance = 5})
          .length,
      15, 0.01);
  EXPECT_EQ(Find(BakeFor(0.5, RoomWithPartition(true)),
                 {.start = {-1, 3, 0}, .goal = {1, 3, 0}, .goal_tolerance = 5})
                .status,
            PathStatus::kUnreachable);
}

class FloorToFloor : public SeededTest {
 protected:
  // With boxes that stand in the hills, `offset` from the origin.
  MapPtr Village(const Vec3& offset) {
    Level level = Hills();
    for (int i = 0; i < 12; ++i) {
      const Vec3 corner = PointIn({{0, -5, 0}, {56, -5, 56}});
      AddBoxMesh(level, corner, corner + PointIn({{1, 8, 1}, {8, 20, 8}}));
    }
    for (Triangle& triangle : level.triangles) {
      for (Vec3& corner : triangle.corners) corner += offset;
    }
    return BakeFor(0.5, level);
  }

  Vec3 OnTheGround() {
    const double x = 2 * UniformInt(0, 32);
    const double z = 2 * UniformInt(0, 32);
    return {x, HillHeight(x, z), z};
  }

  Pathfinder pathfinder_;
};

TEST_P(FloorToFloor, TripsAreTheSameFromJustUnderAndJustOver) {
  const Snapshot snapshot(Village(Vec3(0)));
  const Oracle oracle(snapshot);
  int complete = 0;
  for (int i = 0; i < 40; ++i) {
    const Vec3 start = OnTheGround();
    const Vec3 goal = OnTheGround();
    const auto fly = [&](double rise) {
      return pathfinder_.Find(
          snapshot, {start + Vec3(0, rise, 0), goal + Vec3(0, rise, 0)});
    };
    const Path path = fly(Uniform(-0.05, 0.05));
    ASSERT_EQ(path.status, fly(0.001).status) << i;
    if (path.status != PathStatus::kComplete) continue;
    ++complete;
    ASSERT_TRUE(oracle.IsFlyable(path.points, 0.5));
    for (const Vec3& point : path.points) {
      ASSERT_GT(point.y, HillHeight(point.x, point.z));
    }
  }
  EXPECT_GT(complete, 20);
}

TEST_P(FloorToFloor, APathSurvivesRoundingToFloatsAt20Km) {
  const Vec3 offset(19'900, 19'900, -19'990);
  const Snapshot snapshot(Village(offset));
  const Oracle oracle(snapshot);
  int complete = 0;
  for (int i = 0; i < 40; ++i) {
    Path path = pathfinder_.Find(
        snapshot, {OnTheGround() + offset, OnTheGround() + offset});
    if (path.status != PathStatus::kComplete) continue;
    ++complete;
    for (Vec3& point : path.points) {
      // A compiler may drop a plain cast to float and back.
      for (int axis = 0; axis < 3; ++axis) {
        const volatile auto rounded = static_cast<float>(point[axis]);
        point[axis] = rounded;
      }
    }
    ASSERT_TRUE(oracle.IsFlyable(path.points, 0.5));
    ASSERT_TRUE(PassesTheCheck(snapshot, path.points));
    for (const Vec3& point : path.points) {
      ASSERT_EQ(pathfinder_
                    .Find(snapshot, {.start = point,
                                     .goal = path.points.back(),
                                     .snap_distance = 0})
                    .status,
                PathStatus::kComplete);
    }
  }
  EXPECT_GT(complete, 20);
}

AIRLANE_RUN_WITH_SEEDS(FloorToFloor, 4);

}  // namespace
}  // namespace airlane
