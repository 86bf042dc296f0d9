// Promise 5 across builds: every compiler and processor must give these very
// paths.
// `./run check-clang` runs this test with Clang. A change that alters paths on
// purpose pins the new hashes, which the failure prints.

#include <gtest/gtest.h>

#include <random>

#include "engine/bake/bake.h"
#include "engine/format/bytes.h"
#include "engine/format/container.h"
#include "engine/search/pathfinder.h"
#include "engine/world/world.h"

namespace airlane {
namespace {

class PinnedPaths : public testing::Test {
 protected:
  PinnedPaths() : world_(BakeYardOfCrates()) {}

  // The standard fixes the generator's output, but not that of its
  // distributions.
  double Draw(double least, double most) {
    return least + (most - least) * static_cast<double>(random_()) * 0x1p-32;
  }

  // Braces, unlike arguments, are evaluated in order.
  Vec3 DrawPoint(double height = 12) {
    return Vec3{Draw(1, 39), Draw(0, height), Draw(1, 39)};
  }
  Pose DrawPose() {
    return {DrawPoint(), {Draw(-1, 1), Draw(-1, 1), Draw(-1, 1), 1}};
  }

  std::shared_ptr<const Map> BakeYardOfCrates() {
    Level level;
    level.triangles = {{{Vec3(0), {0, 0, 40}, {40, 0, 0}}},
                       {{Vec3(40, 0, 40), {40, 0, 0}, {0, 0, 40}}}};
    for (int i = 0; i < 60; ++i) {
      const Cuboid crate{Vec3{Draw(1, 9), Draw(1, 9), Draw(0.2, 2)}};
      level.solids.push_back(Solid::Create(crate, DrawPose()).value());
    }
    return Bake(std::move(level), {.voxel_size = 0.25,
                                   .radii = {0.3},
                                   .walkers = {{0.3, 1.5, 0.3}},
                                   .bounds = Aabb{{0, -1, 0}, {40, 14, 40}}})
        .value();
  }

  // Hashes the points and speeds of 100 paths between random ends up to that
  // height.
  std::string HashOfPaths(PathRequest request, double height = 12) {
    ByteWriter bytes;
    int bent = 0;
    for (int i = 0; i < 100; ++i) {
      request.start = DrawPoint(height);
      request.goal = DrawPoint(height);
      const Path path = pathfinder_.Find(*world_.snapshot(), request);
      bent += path.points.size() > 2 ? 1 : 0;
      for (const Vec3& point : path.points) {
        for (int axis = 0; axis < 3; ++axis) bytes.Put(point[axis]);
      }
      for (const double speed : path.curve.value_or(Curve()).speeds) {
        bytes.Put(speed);
      }
    }
    EXPECT_GT(bent, 25);
    return ContentHash(bytes.bytes()).substr(0, 16);
  }

  std::mt19937 random_{20};
  World world_;
  Pathfinder pathfinder_;
};

TEST_F(PinnedPaths, OnTheBakedMap) {
  EXPECT_EQ(HashOfPaths({}), "8a40840f46abe69b");
}

TEST_F(PinnedPaths, AmongObstaclesAndZones) {
  for (int i = 0; i < 30; ++i) {
    const AddObstacle add{std::to_string(i), Capsule{Draw(0.5, 2), Draw(0, 6)},
                          DrawPose()};
    ASSERT_TRUE(world_.Apply(add).ok());
  }
  ASSERT_TRUE(
      world_.Apply(AddZone{"fog", Sphere{6}, {{20, 5, 20}}, {"fog"}}).ok());
  EXPECT_EQ(HashOfPaths({.zone_costs = {{"fog", 3}}}), "65bb1744e9908d5c");
}

TEST_F(PinnedPaths, AsCurvesWithAMargin) {
  EXPECT_EQ(HashOfPaths({.margin = 0.5, .curve = CurveRequest{.max_speed = 8}}),
            "c2a40ded6faaa8bd");
}

TEST_F(PinnedPaths, OfAircraft) {
  EXPECT_EQ(HashOfPaths({.max_expansions = 20'000,
                         .curve = CurveRequest{.turn_radius = 2,
                                               .min_speed = 3,
                                               .climb_angle = 40}}),
            "b13714e21c94583f");
}

TEST_F(PinnedPaths, AmongSchedules) {
  for (int i = 0; i < 10; ++i) {
    const Schedule schedule{{{0, DrawPose()}, {3, DrawPose()}, {7, DrawPose()}},
                            true};
    ASSERT_TRUE(
        world_
            .Apply(SetBody{
                std::to_string(i), Cuboid{Vec3(4)}, {}, Vec3(0), {}, schedule})
            .ok());
  }
  EXPECT_EQ(HashOfPaths({.departure = Departure{1, 4}}), "8d5431a161547025");
}

TEST_F(PinnedPaths, OnFoot) {
  EXPECT_EQ(HashOfPaths({.locomotion = Locomotion::kWalk}, 0),
            "b69982189adfd182");
}

}  // namespace
}  // namespace airlane
