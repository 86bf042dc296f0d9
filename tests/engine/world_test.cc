#include "engine/world/world.h"

#include <cmath>

#include "engine/search/pathfinder.h"
#include "tests/support/matchers.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

using absl::StatusCode;

AddObstacle Ball(const std::string& name, const Vec3& at, double radius = 2) {
  return {name, Sphere{radius}, {at}};
}

bool IsFree(const World& world, const Voxel& voxel) {
  return world.snapshot()->views()[0].tree().BoxAt(voxel).has_value();
}

TEST(World, RebuildsOnlyTheChunksThatTheOldOrNewShapeTouches) {
  World world(BakeIn(Vec3(4096)));
  EXPECT_EQ(world.Apply(Ball("far", Vec3(3000))).value().rebuilt_chunks, 1);
  const auto before = world.snapshot();
  EXPECT_EQ(world.Apply(Ball("ball", Vec3(8))).value().rebuilt_chunks, 1);
  EXPECT_EQ(
      world.Apply(MoveObstacle{"ball", {24, 8, 8}}).value().rebuilt_chunks, 2);
  EXPECT_EQ(world.Apply(MoveObstacle{"ball", Vec3(32)}).value().rebuilt_chunks,
            9);
  EXPECT_EQ(world.Apply(RemoveObstacle{"ball"}).value().rebuilt_chunks, 8);
  EXPECT_EQ(world.snapshot()->revision(), 5);
  EXPECT_EQ(world.snapshot()->views()[0].tree().root()->children()[7],
            before->views()[0].tree().root()->children()[7]);
}

TEST(World, RemovingOneObstacleLeavesThoseItOverlapped) {
  World world(TwoRooms());
  ASSERT_THAT(world.Apply(Ball("big", {28, 10, 10}, 9)), IsOk());
  ASSERT_THAT(world.Apply(Ball("small", {24, 10, 10})), IsOk());
  ASSERT_THAT(world.Apply(RemoveObstacle{"big"}), IsOk());
  EXPECT_FALSE(IsFree(world, {24, 10, 10}));
  EXPECT_FALSE(IsFree(world, {31, 10, 10}));
  EXPECT_TRUE(IsFree(world, {24, 16, 10}));
}

TEST(World, KeepsAnObstacleThatIsOutsideTheBounds) {
  World world(TwoRooms());
  EXPECT_EQ(world.Apply(Ball("ball", Vec3(-1e9))).value().rebuilt_chunks, 0);
  EXPECT_EQ(world.snapshot()->obstacles().size(), 1);
  ASSERT_THAT(world.Apply(MoveObstacle{"ball", Vec3(8)}), IsOk());
  EXPECT_FALSE(IsFree(world, Voxel(8)));
}

TEST(World, ARotatedBoxBlocksItsShapeAndKeepsItsRotation) {
  World world(BakeIn(Vec3(64)));
  const Rotation eighth_turn{.z = std::sin(M_PI / 8), .w = std::cos(M_PI / 8)};
  ASSERT_THAT(world.Apply(AddObstacle{
                  "beam", Cuboid{{60, 2, 2}}, {Vec3(30), eighth_turn}}),
              IsOk());
  ASSERT_THAT(world.Apply(MoveObstacle{"beam", Vec3(32)}), IsOk());
  EXPECT_FALSE(IsFree(world, {48, 48, 32}));
  EXPECT_TRUE(IsFree(world, {48, 16, 32}));
  EXPECT_TRUE(IsFree(world, {48, 32, 32}));
}

TEST(World, AnObstacleMaySwallowTheMap) {
  World world(TwoRooms());
  ASSERT_THAT(world.Apply(Ball("all", Vec3(0), 1e9)), IsOk());
  EXPECT_EQ(Pathfinder()
                .Find(*world.snapshot(),
                      {.start = Vec3(8), .goal = Vec3(9), .snap_distance = 1e9})
                .status,
            PathStatus::kStartBlocked);
  ASSERT_THAT(world.Apply(RemoveObstacle{"all"}), IsOk());
  EXPECT_FALSE(world.snapshot()->views()[0].has_obstacles());
}

TEST(World, ARefusedUpdateChangesNothing) {
  World world(BakeIn(Vec3(100'000)));
  ASSERT_THAT(world.Apply(Ball("ball", Vec3(8))), IsOk());
  const auto before = world.snapshot();

  EXPECT_THAT(world.Apply(Ball("ball", Vec3(9))),
              Fails(StatusCode::kAlreadyExists, "ball"));
  EXPECT_THAT(world.Apply(MoveObstacle{"bell"}),
              Fails(StatusCode::kNotFound, "bell"));
  EXPECT_THAT(world.Apply(RemoveObstacle{"bell"}),
              Fails(StatusCode::kNotFound, "bell"));
  EXPECT_THAT(world.Apply(Ball("a/b", Vec3(9))), IsInvalid("obstacle name"));
  EXPECT_THAT(world.Apply(Ball("new", Vec3(9), -1)),
              IsInvalid("sphere radius"));
  EXPECT_THAT(world.Apply(AddObstacle{"new", Cuboid{{1, NAN, 1}}, {}}),
              IsInvalid("box size"));
  EXPECT_THAT(world.Apply(AddObstacle{"new", Cuboid{{1, 1, 0}}, {}}),
              IsInvalid("box size"));
  EXPECT_THAT(world.Apply(MoveObstacle{"ball", {0, NAN, 0}}),
              IsInvalid("position"));
  EXPECT_THAT(world.Apply(MoveObstacle{"ball", Vec3(9), Rotation{0, 0, 0, 0}}),
              IsInvalid("rotation"));
  EXPECT_THAT(world.Apply(Ball("planet", Vec3(50'000), 40'000)),
              IsInvalid("too large"));
  EXPECT_THAT(world.Apply(std::vector<Edit>{RemoveObstacle{"ball"},
                                            RemoveObstacle{"ball"}}),
              Fails(StatusCode::kNotFound, "ball"));
  EXPECT_THAT(world.Apply(RemoveObstacle{"ball"}, [] { return true; }),
              Fails(StatusCode::kCancelled, ""));
  EXPECT_EQ(world.snapshot(), before);
}

}  // namespace
}  // namespace airlane
