#include "engine/search/pathfinder.h"

#include <cmath>
#include <numbers>

#include "engine/world/world.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const Vec3 kWest(5, 5, 32);
const Vec3 kEast(59, 5, 32);
const Vec3 kInWall(31, 5, 32);

class Search : public testing::Test {
 protected:
  Path Find(const PathRequest& request) {
    return pathfinder_.Find(*world_.snapshot(), request);
  }
  void ShutDoor() {
    ASSERT_THAT(world_.Apply(BoxObstacle("door", {31, 26, 26}, {33, 38, 38})),
                IsOk());
  }

  World world_{TwoRooms({0, 1, 4})};
  Pathfinder pathfinder_;
};

TEST_F(Search, FliesStraightWhereItCan) {
  const Path path = Find({{0.1, 0.2, 0.3}, {20.7, 60.1, 63.9}});
  EXPECT_THAT(path.points,
              ElementsAre(Vec3(0.1, 0.2, 0.3), Vec3(20.7, 60.1, 63.9)));
  EXPECT_EQ(path.expansions, 0);
}

TEST_F(Search, AnswersATrivialRequest) {
  const Path path = Find({kWest, kWest});
  EXPECT_EQ(path.status, PathStatus::kComplete);
  EXPECT_THAT(path.points, ElementsAre(kWest, kWest));
  EXPECT_EQ(path.length, 0);
}

TEST_F(Search, HugsTheDoorway) {
  EXPECT_NEAR(Find({kWest, kEast}).length, 2 * std::hypot(25, 23) + 4, 0.1);
}

TEST_F(Search, TakesTheSmallestLayerThatCoversTheRadius) {
  const auto with = [&](double radius) {
    return Find({.start = kWest, .goal = kEast, .radius = radius});
  };
  EXPECT_TRUE(SameAnswer(with(0.2), with(1)));
  EXPECT_TRUE(SameAnswer(with(1 + 1e-7), with(1)));
  EXPECT_GT(with(1).length, with(0).length);
  EXPECT_EQ(with(1.1).status, PathStatus::kUnreachable);
  EXPECT_THAT(with(4.1).message, HasSubstr("above the map's largest"));
}

TEST_F(Search, NamesTheEndThatIsWrong) {
  EXPECT_EQ(Find({kInWall, kEast}).status, PathStatus::kStartBlocked);
  EXPECT_EQ(Find({kWest, kInWall}).status, PathStatus::kGoalBlocked);
  EXPECT_EQ(
      Find({.start = {0, 5, 5}, .goal = kEast, .snap_distance = 0}).status,
      PathStatus::kStartBlocked);
  const Path outside = Find({kWest, {1e12, 5, 5}});
  EXPECT_EQ(outside.status, PathStatus::kOutOfBounds);
  EXPECT_THAT(outside.message, HasSubstr("goal"));
}

TEST_F(Search, NamesTheFieldThatIsInvalid) {
  const auto complaint = [&](const PathRequest& request) {
    const Path path = Find(request);
    EXPECT_EQ(path.status, PathStatus::kInvalid);
    return path.message;
  };
  EXPECT_THAT(complaint({.start = {NAN, 0, 0}}), HasSubstr("start"));
  EXPECT_THAT(complaint({.goal = {0, 0, INFINITY}}), HasSubstr("goal"));
  EXPECT_THAT(complaint({.radius = -1}), HasSubstr("radius"));
  EXPECT_THAT(complaint({.snap_distance = NAN}), HasSubstr("snap_distance"));
  EXPECT_THAT(complaint({.goal_tolerance = -1}), HasSubstr("goal_tolerance"));
}

TEST_F(Search, SnapsWithinTheDistanceAndSaysSo) {
  EXPECT_EQ(
      Find({.start = kInWall, .goal = kWest, .snap_distance = 0.9}).status,
      PathStatus::kStartBlocked);
  const Path path =
      Find({.start = kInWall, .goal = kWest, .snap_distance = 1.1});
  ASSERT_EQ(path.status, PathStatus::kComplete);
  EXPECT_TRUE(path.start_snapped);
  EXPECT_FALSE(path.goal_snapped);
  EXPECT_NEAR(path.points.front().x, 30, 0.01);
  EXPECT_TRUE(Find({.start = kWest, .goal = {-1, 5, 5}, .snap_distance = 2})
                  .goal_snapped);
}

TEST_F(Search, StopsWithinTheTolerance) {
  const Path path = Find({.start = kWest, .goal = kEast, .goal_tolerance = 10});
  EXPECT_NEAR(glm::distance(path.points.back(), kEast), 10, 1e-3);
  EXPECT_EQ(Find({.start = kWest, .goal = kInWall, .goal_tolerance = 3}).status,
            PathStatus::kComplete);
  EXPECT_EQ(
      Find({.start = kWest, .goal = kInWall, .goal_tolerance = 0.9}).status,
      PathStatus::kGoalBlocked);
  EXPECT_EQ(
      Find({.start = kWest, .goal = kWest + 9.0, .goal_tolerance = 1e9}).length,
      0);
}

TEST_F(Search, ASpentBudgetIsNeitherSuccessNorUnreachable) {
  PathRequest request{kWest, kEast};
  const Path whole = Find(request);
  request.max_expansions = whole.expansions;
  EXPECT_TRUE(SameAnswer(Find(request), whole));

  --request.max_expansions;
  EXPECT_EQ(Find(request).status, PathStatus::kBudgetExhausted);
  EXPECT_THAT(Find(request).points, IsEmpty());
  request.allow_partial = true;
  const Path part = Find(request);
  ASSERT_EQ(part.status, PathStatus::kPartial);
  EXPECT_LT(glm::distance(part.points.back(), kEast),
            glm::distance(kWest, kEast));
}

TEST_F(Search, APartialPathEndsAsNearAsItCanGet) {
  ShutDoor();
  EXPECT_EQ(Find({kWest, kEast}).status, PathStatus::kUnreachable);
  const Path path =
      Find({.start = {5, 60, 5}, .goal = kEast, .allow_partial = true});
  ASSERT_EQ(path.status, PathStatus::kPartial);
  EXPECT_LT(glm::distance(path.points.back(), Vec3(30, 5, 32)), 2 * kInset);
  EXPECT_THAT(path.message, HasSubstr("no route"));
}

TEST_F(Search, StopsWhenInterrupted) {
  EXPECT_THAT(
      pathfinder_.Find(*world_.snapshot(), {kWest, kEast}, [] { return true; }),
      Fails(absl::StatusCode::kCancelled, "interrupted"));
}

// A 160³ space with thousands of boxes, which a flood would have to expand.
Level Clutter() {
  Level level;
  ForEachVoxel({Voxel(10), Voxel(160)}, 20, [&](const Voxel& v) {
    level.solids.push_back(Solid::Create(Sphere{3}, {Vec3(v)}).value());
  });
  return level;
}

TEST(Haste, CutsALongSearchShortForLittleLength) {
  World world(BakeIn(Vec3(400)));
  ASSERT_THAT(world.Apply(AddObstacle{"storm", Sphere{120}, {Vec3(200)}}),
              IsOk());
  const PathRequest request{{50, 200, 200}, {350, 200, 200}};
  const Path hasty = Pathfinder().Find(*world.snapshot(), request);
  const Path patient =
      Pathfinder({.raise_weights_after = 0}).Find(*world.snapshot(), request);
  EXPECT_LT(hasty.expansions, patient.expansions / 2);
  const Path unsorted =
      Pathfinder({.small_box_weight = 1}).Find(*world.snapshot(), request);
  EXPECT_LT(hasty.expansions, unsorted.expansions);
  // Two tangents of 90 from 150 away, and the arc between them.
  const double shortest =
      2 * 90 + 120 * (std::numbers::pi - 2 * std::acos(120.0 / 150));
  EXPECT_GT(hasty.length, shortest);
  EXPECT_LT(hasty.length, 1.05 * shortest);
}

TEST(Interrupt, StopsEveryKindOfLongWork) {
  World world(BakeIn(Vec3(400)));
  ASSERT_THAT(world.Apply(AddObstacle{"storm", Sphere{120}, {Vec3(200)}}),
              IsOk());
  const Vec3 start(5, 200, 200);
  for (const PathRequest& request : {PathRequest{start, {395, 200, 200}},
                                     PathRequest{.start = Vec3(200),
                                     .goal = start,
                                     .snap_distance = 130,
                                     .max_expansions = 1},
                                     PathRequest{.start = start,
                                     .goal = Vec3(200),
                                     .goal_tolerance = 130,
                                     .max_expansions = 1},
                                     PathRequest{.start = start,
                                     .goal = Vec3(200),
                                     .max_expansions = 1,
                                     .allow_partial = true}}) {
    int polls = 0;
    EXPECT_THAT(Pathfinder().Find(*world.snapshot(), request,
                                  [&] { return ++polls == 4; }),
                Fails(absl::StatusCode::kCancelled, "interrupted"));
    EXPECT_EQ(polls, 4);
  }
}

TEST(Mending, ASmallObstacleBendsOnlyItsOwnStretch) {
  World world(TwoRooms());
  const Path bare = Pathfinder().Find(*world.snapshot(), kThroughTheDoor);
  ASSERT_THAT(world.Apply(AddObstacle{"aside", Sphere{2}, {{10, 50, 50}}}),
              IsOk());
  EXPECT_TRUE(
      SameAnswer(Pathfinder().Find(*world.snapshot(), kThroughTheDoor), bare));

  ASSERT_THAT(world.Apply(MoveObstacle{
                  "aside", (bare.points[0] + bare.points[1]) / 2.0}),
              IsOk());
  const Path mended = Pathfinder().Find(*world.snapshot(), kThroughTheDoor);
  EXPECT_TRUE(Oracle(*world.snapshot()).IsFlyable(mended.points, 0));
  EXPECT_LT(mended.length, 1.02 * bare.length);
  EXPECT_EQ(mended.points.rbegin()[1], bare.points.rbegin()[1]);

  // Every budget is kept, and the one that it spent is enough.
  PathRequest request = kThroughTheDoor;
  request.allow_partial = true;
  for (request.max_expansions = 1; request.max_expansions < mended.expansions;
       ++request.max_expansions) {
    const Path hurried = Pathfinder().Find(*world.snapshot(), request);
    EXPECT_LE(hurried.expansions, request.max_expansions);
    EXPECT_TRUE(Oracle(*world.snapshot()).IsFlyable(hurried.points, 0));
  }
  EXPECT_TRUE(
      SameAnswer(Pathfinder().Find(*world.snapshot(), request), mended));
}

TEST(SealedGoal, IsRefusedWithoutFloodingTheMap) {
  const AddObstacle wall = BoxObstacle("wall", {79, -1, -1}, {81, 161, 161});
  const PathRequest across{{2, 2, 2}, {158, 158, 158}};
  Level level = Clutter();
  World world(BakeIn(Vec3(160), level));
  ASSERT_GT(world.snapshot()->map().layers()[0].graph().size(), 10'000);
  ASSERT_THAT(world.Apply(wall), IsOk());
  // Work is polled at fixed steps. A search of this half would take over 160.
  const auto polls_to_refuse = [&](const PathRequest& request) {
    int polls = 0;
    const Path path =
        Pathfinder()
            .Find(*world.snapshot(), request, [&] { return ++polls < 0; })
            .value();
    EXPECT_EQ(path.status, PathStatus::kUnreachable);
    return polls;
  };
  EXPECT_THAT(polls_to_refuse(across),
              testing::AllOf(testing::Gt(10), testing::Lt(60)));
  // The nodes keep their regions, so all that is left is two short searches.
  EXPECT_LT(polls_to_refuse({{158, 2, 2}, {2, 2, 158}}), 10);
  ASSERT_THAT(world.Apply(AddObstacle{"bat", Sphere{1}, {Vec3(40)}}), IsOk());
  EXPECT_LT(polls_to_refuse(across), 15);

  level.solids.push_back(Solid::Create(wall.shape, wall.pose).value());
  const Path by_bake =
      Pathfinder().Find(Snapshot(BakeIn(Vec3(160), level)), across);
  EXPECT_EQ(by_bake.status, PathStatus::kUnreachable);
  EXPECT_EQ(by_bake.expansions, 0);
}

// The point (16.4, 20, 16) is in a slot between a wall at x = 16.2 and a block
// from x = 17.1. The agent does not fit. The nearest free space is behind the
// wall, and the nearest on its own side is above the block, from y = 21.
void ExpectSnapsUpTheSlot(Level level,
                          const std::vector<Edit>& obstacles = {}) {
  level.solids.push_back(BoxBetween({17.1, -1, -1}, {40, 20.5, 40}));
  World world(BakeIn(Vec3(32), level, {0.6}));
  ASSERT_THAT(world.Apply(obstacles), IsOk());
  PathRequest request{
      .start = {28, 28, 16}, .goal = {16.5, 19.5, 16}, .snap_distance = 1.4};
  EXPECT_EQ(Pathfinder().Find(*world.snapshot(), request).status,
            PathStatus::kGoalBlocked);
  request.snap_distance = 3;
  const Path path = Pathfinder().Find(*world.snapshot(), request);
  ASSERT_EQ(path.status, PathStatus::kComplete);
  EXPECT_GT(path.points.back().x, 16.2);
}

TEST(Snap, StaysOnItsSideOfATriangle) {
  Level level;
  AddQuad(level, {16.2, -1, -1}, {0, 40, 0}, {0, 0, 40});
  ExpectSnapsUpTheSlot(level);
}

TEST(Snap, StaysOnItsSideOfASolid) {
  Level level;
  level.solids = {BoxBetween({16.1, -1, -1}, {16.2, 40, 40})};
  ExpectSnapsUpTheSlot(level);
}

TEST(Snap, StaysOnItsSideOfAnObstacle) {
  ExpectSnapsUpTheSlot({},
                       {BoxObstacle("wall", {16.1, -1, -1}, {16.2, 40, 40})});
}

TEST(Snap, StaysOnItsSideOfAVoxelWall) {
  Level level;
  VoxelModel& model = AddVoxels(level);
  model.size = {1, 320, 320};
  model.origin = {16.1, 0, 0};
  model.cell_size = 0.1;
  model.lists_free_cells = true;
  ExpectSnapsUpTheSlot(level);
}

TEST(Snap, LiftsAPointThatLiesOnAFloor) {
  Level level;
  AddQuad(level, {-1, 16.1, -1}, {0, 0, 40}, {40, 0, 0});
  const Path path = Pathfinder().Find(
      Snapshot(BakeIn(Vec3(32), level)),
      {.start = {8, 16.1, 9}, .goal = {8, 30, 9}, .snap_distance = 2});
  ASSERT_EQ(path.status, PathStatus::kComplete);
  EXPECT_NEAR(path.points.front().y, 16.11, 0.01);
}

}  // namespace
}  // namespace airlane
