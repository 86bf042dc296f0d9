#include "engine/world/world.h"

#include <cmath>
#include <numbers>

#include "engine/search/pathfinder.h"
#include "tests/support/matchers.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

using absl::StatusCode;
using std::chrono::hours;

AddObstacle Ball(const std::string& name, const Vec3& at, double radius = 2) {
  return {name, Sphere{radius}, {at}};
}

bool IsVoxelFree(const World& world, const Voxel& voxel) {
  return world.snapshot()->view(0).tree().BoxAt(voxel).has_value();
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
  EXPECT_EQ(world.snapshot()->view(0).tree().root()->children()[7],
            before->view(0).tree().root()->children()[7]);
}

TEST(World, RemovingOneObstacleLeavesThoseItOverlapped) {
  World world(TwoRooms());
  ASSERT_THAT(world.Apply(Ball("big", {28, 10, 10}, 9)), IsOk());
  ASSERT_THAT(world.Apply(Ball("small", {24, 10, 10})), IsOk());
  ASSERT_THAT(world.Apply(RemoveObstacle{"big"}), IsOk());
  EXPECT_FALSE(IsVoxelFree(world, {24, 10, 10}));
  EXPECT_FALSE(IsVoxelFree(world, {31, 10, 10}));
  EXPECT_TRUE(IsVoxelFree(world, {24, 16, 10}));
}

TEST(World, KeepsAnObstacleThatIsOutsideTheBounds) {
  World world(TwoRooms());
  EXPECT_EQ(world.Apply(Ball("ball", Vec3(-1e9))).value().rebuilt_chunks, 0);
  EXPECT_EQ(world.snapshot()->obstacles().size(), 1);
  ASSERT_THAT(world.Apply(MoveObstacle{"ball", Vec3(8)}), IsOk());
  EXPECT_FALSE(IsVoxelFree(world, Voxel(8)));
  ASSERT_THAT(world.Apply(MoveObstacle{"ball", Vec3(1e9)}), IsOk());
  EXPECT_THAT(world.Apply(RemoveObstacle{"ball"}), IsOk());
}

TEST(World, ABatchIsOneRevisionAndRebuildsEachChunkOnce) {
  World world(BakeIn(Vec3(64)));
  const std::vector<Edit> batch = {
      Ball("a", Vec3(4)), Ball("b", Vec3(11)), Ball("passing", Vec3(40)),
      MoveObstacle{"passing", Vec3(8)}, RemoveObstacle{"never-there"}};
  const EditResult result = world.Apply(batch).value();
  EXPECT_EQ(result.revision, 1);
  EXPECT_EQ(result.rebuilt_chunks, 1);
  EXPECT_EQ(world.Apply(batch).value().rebuilt_chunks, 0);
}

TEST(World, ALateRetryOfABatchUndoesNothing) {
  World world(BakeIn(Vec3(64)));
  const std::vector<Edit> batch = {Ball("ball", Vec3(8))};
  EXPECT_FALSE(world.Apply(batch, 7).value().repeated);
  ASSERT_THAT(world.Apply(MoveObstacle{"ball", Vec3(40)}), IsOk());
  const auto before = world.snapshot();
  const EditResult retried = world.Apply(batch, 7).value();
  EXPECT_TRUE(retried.repeated);
  EXPECT_EQ(retried.revision, 1);
  EXPECT_EQ(world.snapshot(), before);

  const std::vector<Edit> early = {MoveObstacle{"bell", Vec3(8)}};
  EXPECT_FALSE(world.Apply(early, 8).ok());
  ASSERT_THAT(world.Apply(Ball("bell", Vec3(20))), IsOk());
  EXPECT_THAT(world.Apply(early, 8), Fails(StatusCode::kNotFound, "bell"));
  EXPECT_FALSE(world.Apply(early, 9).value().repeated);
}

TEST(World, ADoorBlocksOnlyWhileItIsEnabled) {
  World world(BakeIn(Vec3(64)));
  AddObstacle door = Ball("door", Vec3(8));
  door.enabled = false;
  EXPECT_EQ(world.Apply(door).value().rebuilt_chunks, 0);
  EXPECT_EQ(world.Apply(MoveObstacle{"door", Vec3(24)}).value().rebuilt_chunks,
            0);
  ASSERT_THAT(world.Apply(ChangeObstacle{"door", true}), IsOk());
  EXPECT_FALSE(IsVoxelFree(world, Voxel(24)));
  ASSERT_THAT(world.Apply(ChangeObstacle{"door", false}), IsOk());
  EXPECT_FALSE(world.snapshot()->view(0).has_obstacles());
}

TEST(World, MovesWithinTheThresholdRebuildNothing) {
  World world(BakeIn(Vec3(64)));
  ASSERT_THAT(world.Apply(AddObstacle{.name = "beam",
                                      .shape = Capsule{1, 20},
                                      .pose = {Vec3(32)},
                                      .movement_threshold = 3}),
              IsOk());
  EXPECT_FALSE(IsVoxelFree(world, {35, 32, 32}));
  EXPECT_TRUE(IsVoxelFree(world, {37, 32, 32}));
  const auto chunks = [&](double x, double angle) {
    const Rotation turn{.z = std::sin(angle / 2), .w = std::cos(angle / 2)};
    return world.Apply(MoveObstacle{"beam", {x, 32, 32}, turn})
        .value()
        .rebuilt_chunks;
  };
  EXPECT_EQ(chunks(34, 0), 0);
  EXPECT_EQ(chunks(34.9, 0), 0);
  EXPECT_GT(chunks(35.1, 0), 0);     // Small moves add up.
  EXPECT_EQ(chunks(35.1, 0.29), 0);  // Its ends are 10 from its centre.
  EXPECT_GT(chunks(35.1, 0.31), 0);
}

TEST(World, AnObstacleExpiresUnlessItIsGivenMoreTime) {
  World world(BakeIn(Vec3(64)));
  const Instant began = Instant::clock::now();
  for (const char* name : {"smoke", "fire"}) {
    ASSERT_THAT(world.Apply(AddObstacle{.name = name,
                                        .shape = Sphere{2},
                                        .pose = {Vec3(8)},
                                        .time_to_live = hours(1)}),
                IsOk());
  }
  ASSERT_THAT(
      world.Apply(ChangeObstacle{.name = "fire", .time_to_live = hours(3)}),
      IsOk());
  EXPECT_EQ(World(*world.snapshot()).next_expiry(), world.next_expiry());
  EXPECT_EQ(world.Expire(began).obstacles, 0);
  EXPECT_EQ(world.snapshot()->revision(), 3);
  EXPECT_EQ(world.Expire(began + hours(2)).obstacles, 1);
  EXPECT_FALSE(IsVoxelFree(world, Voxel(8)));
  EXPECT_GT(world.next_expiry(), began + hours(3));
  EXPECT_EQ(world.Expire(began + hours(4)).result.revision, 5);
  EXPECT_TRUE(IsVoxelFree(world, Voxel(8)));
  EXPECT_EQ(world.next_expiry(), kNever);
}

TEST(World, ARegisteredShapeIsHeldOnceAndKeptWhileInUse) {
  World world(BakeIn(Vec3(64)));
  EXPECT_THAT(world.Apply(AddObstacle{"a", ShapeName{"pod"}, {}}),
              Fails(StatusCode::kNotFound, "no shape"));
  ASSERT_THAT(world.Apply(std::vector<Edit>{
                  RegisterShape{"pod", Capsule{2, 4}},
                  RegisterShape{"pod", Capsule{2, 4}},
                  AddObstacle{"a", ShapeName{"pod"}, {Vec3(8)}},
                  SetBody{"b", ShapeName{"pod"}, {Vec3(40)}}}),
              IsOk());
  const auto snapshot = world.snapshot();
  EXPECT_EQ(snapshot->obstacles().Find("a")->solid.form(),
            snapshot->contents().bodies.Find("b")->solid.form());
  EXPECT_FALSE(IsVoxelFree(world, {8, 11, 8}));
  EXPECT_THAT(world.Apply(RegisterShape{"pod", Sphere{1}}),
              Fails(StatusCode::kAlreadyExists, "pod"));
  ASSERT_THAT(world.Apply(RemoveObstacle{"a"}), IsOk());
  EXPECT_THAT(world.Apply(RemoveShape{"pod"}),
              Fails(StatusCode::kFailedPrecondition, "in use by \"b\""));
  EXPECT_THAT(
      world.Apply(std::vector<Edit>{RemoveBody{"b"}, RemoveShape{"pod"}}),
      IsOk());
}

TEST(World, BodiesRebuildNothing) {
  World world(BakeIn(Vec3(64)));
  const auto before = world.snapshot();
  std::vector<Edit> bodies;
  bodies.reserve(2000);
  for (int i = 0; i < 2000; ++i) {
    bodies.emplace_back(
        SetBody{std::to_string(i % 1500), Sphere{3}, {Vec3(i % 64)}});
  }
  EXPECT_EQ(world.Apply(bodies).value().rebuilt_chunks, 0);
  EXPECT_EQ(world.snapshot()->contents().bodies.size(), 1500);
  EXPECT_EQ(&world.snapshot()->view(0), &before->view(0));
}

TEST(World, ACloneGoesItsOwnWay) {
  World original(BakeIn(Vec3(64)));
  ASSERT_THAT(original.Apply(Ball("ball", Vec3(8))), IsOk());
  World clone(*original.snapshot());
  EXPECT_EQ(clone.snapshot()->revision(), 0);
  EXPECT_EQ(&clone.snapshot()->view(0), &original.snapshot()->view(0));
  ASSERT_THAT(clone.Apply(MoveObstacle{"ball", Vec3(40)}), IsOk());
  EXPECT_TRUE(IsVoxelFree(clone, Voxel(8)));
  EXPECT_FALSE(IsVoxelFree(original, Voxel(8)));
  EXPECT_EQ(
      original.snapshot()->obstacles().Find("ball")->solid.pose().position,
      Vec3(8));
}

TEST(World, ARotatedBoxBlocksItsShapeAndKeepsItsRotation) {
  World world(BakeIn(Vec3(64)));
  const Rotation eighth_turn{.z = std::sin(std::numbers::pi / 8),
                             .w = std::cos(std::numbers::pi / 8)};
  ASSERT_THAT(world.Apply(AddObstacle{
                  "beam", Cuboid{{60, 2, 2}}, {Vec3(30), eighth_turn}}),
              IsOk());
  ASSERT_THAT(world.Apply(MoveObstacle{"beam", Vec3(32)}), IsOk());
  EXPECT_FALSE(IsVoxelFree(world, {48, 48, 32}));
  EXPECT_TRUE(IsVoxelFree(world, {48, 16, 32}));
  EXPECT_TRUE(IsVoxelFree(world, {48, 32, 32}));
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
  EXPECT_FALSE(world.snapshot()->view(0).has_obstacles());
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
  EXPECT_THAT(
      world.Apply(
          std::vector<Edit>{RemoveObstacle{"ball"}, MoveObstacle{"ball"}}),
      Fails(StatusCode::kNotFound, "update 1: no obstacle is named \"ball\""));
  EXPECT_THAT(world.Apply(ChangeObstacle{"bell", false}),
              Fails(StatusCode::kNotFound, "bell"));
  EXPECT_THAT(world.Apply(ChangeObstacle{.name = "ball", .tags = Tags{"a b"}}),
              IsInvalid("a tag"));
  EXPECT_THAT(
      world.Apply(ChangeObstacle{.name = "ball", .tags = Tags(17, "a")}),
      IsInvalid("16 tags"));
  EXPECT_THAT(
      world.Apply(ChangeObstacle{.name = "ball", .time_to_live = hours(-1)}),
      IsInvalid("time_to_live"));
  EXPECT_THAT(
      world.Apply(ChangeObstacle{.name = "ball", .movement_threshold = NAN}),
      IsInvalid("movement_threshold"));
  EXPECT_THAT(
      world.Apply(ChangeObstacle{.name = "ball", .movement_threshold = 40'000}),
      IsInvalid("too large"));
  EXPECT_THAT(world.Apply(SetBody{"bat", Sphere{1}, {}, Vec3(NAN)}),
              IsInvalid("velocity"));
  EXPECT_THAT(world.Apply(RemoveObstacle{"ball"}, [] { return true; }),
              Fails(StatusCode::kCancelled, ""));
  EXPECT_EQ(world.snapshot(), before);
}

}  // namespace
}  // namespace airlane
