// A request with no path says which end is at fault, and why.

#include "engine/search/pathfinder.h"
#include "tests/support/fields.h"
#include "tests/support/matchers.h"
#include "tests/support/walking.h"
#include "tests/support/yards.h"

namespace airlane {
namespace {

using Cause = Failure::Cause;
using Which = Failure::End;

void ExpectFailure(const Path& path, const Failure& failure,
                   const std::string& words) {
  EXPECT_EQ(path.failure, failure) << path.message;
  EXPECT_THAT(path.message, testing::HasSubstr(words));
}

void AddCage(World& world, const Aabb& inside) {
  for (int axis = 0; axis < 3; ++axis) {
    Aabb low = inside.Grown(1);
    Aabb high = low;
    low.hi[axis] = inside.lo[axis];
    high.lo[axis] = inside.hi[axis];
    const std::string name(1, "xyz"[axis]);
    world.Apply(BoxObstacle("low-" + name, low.lo, low.hi)).value();
    world.Apply(BoxObstacle("high-" + name, high.lo, high.hi)).value();
  }
}

TEST(AFailure, NamesTheBlockedEndAndWhatBlocksIt) {
  World world(TwoRooms());
  ASSERT_THAT(world.Apply(AddObstacle{"ball", Sphere{4}, {Vec3(16)}}), IsOk());
  ASSERT_THAT(world.Apply(AddZone{"nest", Sphere{4}, {{50, 50, 50}}, {"no"}}),
              IsOk());
  const Vec3 open(5);
  ExpectFailure(Find(world, {{32, 5, 5}, open}), {Which::kStart, Cause::kLevel},
                "the start is inside or too near the level");
  ExpectFailure(Find(world, {open, Vec3(16)}),
                {Which::kGoal, Cause::kObstacle, "ball"},
                "the goal is inside or too near obstacle \"ball\"");
  ExpectFailure(
      Find(world, {.start = open, .goal = Vec3(50), .forbidden_zones = {"no"}}),
      {Which::kGoal, Cause::kZone, "nest"}, "forbidden zone \"nest\"");
  ExpectFailure(Find(world, {open, {5, 99, 5}}),
                {Which::kGoal, Cause::kBounds, "", {Vec3(0), Vec3(64)}},
                "outside the map's bounds, 0,0,0 to 64,64,64");
  ExpectFailure(
      Find(world, {.start = open, .goal = {5, 20, 5}, .altitude = {10, 30}}),
      {Which::kStart, Cause::kAltitude}, "altitude band, from 10 up to 30");
  ExpectFailure(Find(world, {.start = open, .goal = open, .via = {Vec3(16)}}),
                {Which::kVia, Cause::kObstacle, "ball"}, "via point 0");
  EXPECT_EQ(Find(world, kThroughTheDoor).failure, std::nullopt);
}

TEST(AFailure, NamesTheEndThatTheLevelShutsIn) {
  Level level = Field(20);
  AddBoxMesh(level, {-4, 0, -4}, {4, 8, 4});
  const MapPtr map = BakeFor(0.5, level);
  ExpectFailure(Find(map, {{0, 4, 0}, {12, 5, 0}}),
                {Which::kStart, Cause::kLevel},
                "the start is shut in by the level");
  ExpectFailure(
      Find(map,
           {.start = {12, 5, 0}, .goal = {0, 4, 0}, .allow_partial = true}),
      {Which::kGoal, Cause::kLevel}, "the goal is shut in by the level");
}

TEST(AFailure, NamesAnObstacleThatSealsTheRouteAndNotOneOnTheWay) {
  World world(BakeIn(Vec3(64)));
  AddCage(world, {{50, 28, 28}, {58, 36, 36}});
  ASSERT_THAT(world.Apply(AddObstacle{"decoy", Sphere{9}, {{20, 32, 32}}}),
              IsOk());
  const Vec3 outside(4, 32, 32);
  const Vec3 caged(54, 32, 32);
  // The second time round, the regions are known.
  for (int round = 0; round < 2; ++round) {
    ExpectFailure(Find(world, {outside, caged}),
                  {Which::kGoal, Cause::kObstacle, "low-x"},
                  "the goal is shut in by obstacle \"low-x\"");
    ExpectFailure(Find(world, {caged, outside}),
                  {Which::kStart, Cause::kObstacle, "low-x"},
                  "the start is shut in");
  }
}

TEST(AFailure, NamesTheDoorOrTheZoneInADoorway) {
  World world(TwoRooms());
  ASSERT_THAT(world.Apply(AddZone{"guard", Sphere{9}, {Vec3(32)}, {"no"}}),
              IsOk());
  PathRequest request = kThroughTheDoor;
  request.forbidden_zones = {"no"};
  EXPECT_EQ(Find(world, request).failure.value().name, "guard");
  ASSERT_THAT(world.Apply(Door()), IsOk());
  EXPECT_EQ(Find(world, kThroughTheDoor).failure.value().name, Door().name);
}

TEST(AFailure, OfAWalkNamesItsCauseToo) {
  World world(BakeYard(Yard()));
  AddCage(world, {{14, -3, 8}, {18, 4, 12}});
  ExpectFailure(Find(world, WalkBetween({2, 0, 10}, {16, 0, 10})),
                {Which::kGoal, Cause::kObstacle, "low-x"}, "no walk joins");
}

TEST(AnError, GivesItsNumbersInFull) {
  EXPECT_THAT(Find(TwoRooms(), {.zone_costs = {{"fog", 1'000'000.5}}}).message,
              testing::HasSubstr("from 1 to 1000000, but is 1000000.5"));
  EXPECT_THAT(Find(TwoRooms(), {.margin = -0.00001}).message,
              testing::HasSubstr("from 0 to 1000000000000, but is -0.00001"));
}

}  // namespace
}  // namespace airlane
