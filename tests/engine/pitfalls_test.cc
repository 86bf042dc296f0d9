// Traps that users of voxel pathfinders often meet, and that no other test
// aims at directly.

#include <cmath>
#include <functional>

#include "engine/search/pathfinder.h"
#include "engine/world/world.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

TEST(Pitfall, TheAgentAndItsTargetAreObstaclesThemselves) {
  World world(TwoRooms());
  PathRequest chase = kThroughTheDoor;
  ASSERT_THAT(world.Apply(std::vector<Edit>{
                  AddObstacle{"hawk", Sphere{2}, {chase.start}},
                  AddObstacle{"dove", Sphere{2}, {chase.goal}, {"prey"}}}),
              IsOk());
  const auto status = [&] {
    return Pathfinder().Find(*world.snapshot(), chase).status;
  };
  EXPECT_EQ(status(), PathStatus::kStartBlocked);
  chase.ignore.names = {"hawk"};
  EXPECT_EQ(status(), PathStatus::kGoalBlocked);
  chase.ignore.tags = {"prey"};
  EXPECT_EQ(status(), PathStatus::kComplete);
  ASSERT_THAT(world.Apply(Door()), IsOk());
  EXPECT_EQ(status(), PathStatus::kUnreachable);
}

TEST(Pitfall, TheEndsShareAVoxelOrThereIsNoGeometry) {
  const Snapshot empty(BakeIn(Vec3(100)));
  for (const Vec3& goal : {Vec3(5.25), Vec3(5.75), Vec3(99)}) {
    EXPECT_THAT(Pathfinder().Find(empty, {Vec3(5.25), goal}).points,
                testing::ElementsAre(Vec3(5.25), goal));
  }
}

TEST(Pitfall, PointsAndRaysLieOnSeamsFacesAndBounds) {
  const Snapshot rooms(TwoRooms());
  const Oracle oracle(rooms);
  std::vector<Vec3> points;
  for (const double x : {0, 16, 30, 34, 48, 64}) {
    for (const double y : {0, 16, 28, 32}) {
      points.insert(points.end(), {{x, y, 32}, {x, y, y}});
    }
  }
  Pathfinder pathfinder;
  for (const Vec3& start : points) {
    for (const Vec3& goal : points) {
      const Path path = pathfinder.Find(
          rooms, {.start = start, .goal = goal, .snap_distance = 0.03});
      ASSERT_EQ(path.status, PathStatus::kComplete);
      ASSERT_TRUE(oracle.IsFlyable(path.points, 0));
      EXPECT_EQ(path.start_snapped, oracle.Clearance(start) == 0);
    }
  }
}

TEST(Pitfall, TheOnlyWayRoundIsOutsideTheBoundsButInsideTheRootCube) {
  Level level;
  level.solids = {BoxBetween({18, 0, 0}, {20, 9.5, 21.3})};
  const Snapshot snapshot(BakeIn({40, 9.5, 21.3}, level));
  EXPECT_EQ(Pathfinder().Find(snapshot, {{5, 5, 5}, {35, 5, 5}}).status,
            PathStatus::kUnreachable);
}

TEST(Pitfall, TheLevelIsFarOffScaledTurnedOrMirrored) {
  // The length of a path over a wall, with every point mapped by `to`.
  const auto length_under = [](double scale,
                               const std::function<Vec3(const Vec3&)>& to) {
    Level level;
    AddQuad(level, to({10.1, 0, 0}), to({0, 7.3, 0}) - to(Vec3(0)),
            to({0, 2, 12}) - to(Vec3(0)));
    AddQuad(level, to({10.1, -3, 0}), to({0, 3, 0}) - to(Vec3(0)),
            to({0, 2, 12}) - to(Vec3(0)));
    Aabb bounds{to(Vec3(0)), to(Vec3(0))};
    bounds.Include({to({20, 15, 12}), to({20, 15, 12})});
    const Snapshot snapshot(Bake(level, {.voxel_size = 0.25 * scale,
                                         .radii = {0.4 * scale},
                                         .bounds = bounds})
                                .value());
    const PathRequest request{to({2, 1, 3}), to({18, 2, 8})};
    const Path path = Pathfinder().Find(snapshot, request);
    EXPECT_TRUE(Oracle(snapshot).IsFlyable(path.points, 0.4 * scale));
    EXPECT_EQ(path.points.back(), request.goal);
    return path.length / scale;
  };
  const double plain = length_under(1, [](const Vec3& p) { return p; });
  EXPECT_GT(plain, 20);
  EXPECT_NEAR(
      length_under(1, [](const Vec3& p) { return p + Vec3(5e6, 0, -3e6); }),
      plain, 1e-6);
  EXPECT_NEAR(length_under(100, [](const Vec3& p) { return p * 100.0; }), plain,
              1e-6);
  EXPECT_NEAR(
      length_under(1, [](const Vec3& p) { return Vec3(p.x, -p.z, p.y); }),
      plain, plain / 100);
  EXPECT_NEAR(
      length_under(1, [](const Vec3& p) { return Vec3(-p.x, p.y, p.z); }),
      plain, plain / 100);
}

TEST(Pitfall, TheGoalIsInARoomThatAnObstacleSeals) {
  World world(TwoRooms());
  Mesh cage{{{-4, -4, -4}, {12, -4, -4}, {-4, 12, -4}, {-4, -4, 12}},
            {{0, 1, 2}, {0, 1, 3}, {0, 2, 3}, {1, 2, 3}}};
  ASSERT_THAT(world.Apply(AddObstacle{"cage", cage, {{45, 20, 20}}}), IsOk());
  const PathRequest inward{Vec3(5), {44, 19, 19}};
  EXPECT_EQ(Pathfinder().Find(*world.snapshot(), inward).status,
            PathStatus::kUnreachable);
  cage.triangles.pop_back();
  ASSERT_THAT(
      world.Apply(std::vector<Edit>{AddObstacle{"cage", cage, {{45, 20, 20}}}}),
      IsOk());
  EXPECT_EQ(Pathfinder().Find(*world.snapshot(), inward).status,
            PathStatus::kComplete);
}

}  // namespace
}  // namespace airlane
