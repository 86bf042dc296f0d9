// Where a walk's ends go, and what else its request may ask.

#include "tests/support/matchers.h"
#include "tests/support/yards.h"

namespace airlane {
namespace {

using testing::HasSubstr;

TEST(Walking, EndsDropToTheGroundAndSnapOnTheirOwnSideOfAWall) {
  Level level = Yard();
  AddQuad(level, {10.01, 0, 0}, {0, 3, 0}, {0, 0, 20});
  const Snapshot snapshot(BakeYard(level));
  const Path dropped = Walk(snapshot, WalkBetween({2.1, 1, 10.1}, {5, 0, 10}));
  EXPECT_TRUE(dropped.start_snapped);
  EXPECT_LT(glm::distance(dropped.points.front(), Vec3(2.1, 0, 10.1)), 1e-9);
  EXPECT_EQ(Walk(snapshot, WalkBetween({2, 5, 10}, {5, 0, 10})).status,
            PathStatus::kStartBlocked);
  EXPECT_EQ(Walk(snapshot, WalkBetween({2, 0, 10}, {50, 0, 10})).status,
            PathStatus::kOutOfBounds);

  // The nearest ground is on the far side.
  PathRequest request = WalkBetween({18, 0, 10}, {10.05, 0, 10});
  request.snap_distance = 0;
  EXPECT_EQ(Walk(snapshot, request).status, PathStatus::kGoalBlocked);
  request.snap_distance = kDefaultSnap;
  const Path snapped = Walk(snapshot, request);
  ASSERT_EQ(snapped.status, PathStatus::kComplete);
  EXPECT_NEAR(snapped.points.back().x, 10.75, 0.01);
}

TEST(Walking, AnEndInTheAirDoesNotSnapOverAFence) {
  Level level = Yard();
  AddQuad(level, {19.4, 0, 0}, {0, 1.1, 0}, {0, 0, 20});
  const Snapshot snapshot(BakeYard(level));
  for (const double height : {0.0, 0.9, 1.7}) {
    PathRequest request = WalkBetween({19.6, height, 10}, {2, 0, 10});
    request.snap_distance = 4;
    EXPECT_EQ(Walk(snapshot, request).status, PathStatus::kStartBlocked);
    request.start.x = 19.2;
    EXPECT_EQ(Walk(snapshot, request).status, PathStatus::kComplete);
  }
}

TEST(Walking, AnEndIsNotLiftedThroughACeiling) {
  Level level = Yard();
  AddQuad(level, {0, 3, 0}, {0, 0, 20}, {20, 0, 0});
  const Snapshot snapshot(BakeYard(level, {kPerson}, 0));
  PathRequest request = WalkBetween({2, 2.9, 10}, {18, 3, 10});
  EXPECT_EQ(Walk(snapshot, request).status, PathStatus::kComplete);
  request.start.y = 2.7;
  EXPECT_EQ(Walk(snapshot, request).status, PathStatus::kStartBlocked);
  request.locomotion = Locomotion::kMixed;
  request.goal.y = 1;
  EXPECT_EQ(Pathfinder().Find(snapshot, request).points,
            std::vector({request.start, request.goal}));
}

TEST(Walking, AnEndIsNotLiftedOutOfACrawlSpace) {
  for (const double gap : {0.3, 0.35, 0.37, 0.39}) {
    Level level = Yard();
    AddQuad(level, {0, gap, 0}, {0, 0, 20}, {20, 0, 0});
    const Snapshot snapshot(BakeYard(level));
    for (const double height : {0.0, 0.02}) {
      EXPECT_EQ(
          Walk(snapshot, WalkBetween({2, height, 10}, {18, gap, 10})).status,
          PathStatus::kStartBlocked);
    }
  }
}

TEST(Walking, AnEndMayBeSunkByAStepIntoTheLowestGround) {
  const Snapshot snapshot(BakeYard(Yard()));
  const Path path = Walk(snapshot, WalkBetween({2, -0.39, 10}, {18, 0, 10}));
  ASSERT_EQ(path.status, PathStatus::kComplete);
  EXPECT_NEAR(path.points.front().y, 0, 0.01);
  EXPECT_EQ(Walk(snapshot, WalkBetween({2, -0.5, 10}, {18, 0, 10})).status,
            PathStatus::kStartBlocked);
}

TEST(Walking, DefaultBoundsTakeInACrateAsTallAsTheWalker) {
  World world(Bake(Yard(), {.voxel_size = 0.1, .walkers = {kPerson}}).value());
  ASSERT_THAT(world.Apply(BoxObstacle("crate", {8, 0, 8}, {12, 1.8, 12})),
              IsOk());
  EXPECT_EQ(
      Walk(*world.snapshot(), WalkBetween({9, 1.8, 10}, {11, 1.8, 10})).length,
      2);
}

TEST(Walking, TakesBudgetsTolerancesAndItineraries) {
  Level level = YardWithBox({9.5, 0, -2}, {10.5, 3, 16});
  AddBoxMesh(level, {15, 0, 2}, {19, 1, 6});
  const Snapshot snapshot(BakeYard(level));
  PathRequest request = kAcross;
  request.max_expansions = 1;
  EXPECT_EQ(Walk(snapshot, request).status, PathStatus::kBudgetExhausted);
  request.allow_partial = true;
  EXPECT_EQ(Walk(snapshot, request).status, PathStatus::kPartial);

  request = WalkBetween(kAcross.start, {17, 1, 4});
  EXPECT_EQ(Walk(snapshot, request).status, PathStatus::kUnreachable);
  request.allow_partial = true;
  const Path partial = Walk(snapshot, request);
  EXPECT_EQ(partial.status, PathStatus::kPartial);
  EXPECT_LT(glm::distance(partial.points.back(), request.goal), 3);
  request.goal_tolerance = 4;
  const Path near = Walk(snapshot, request);
  EXPECT_EQ(near.status, PathStatus::kComplete);
  EXPECT_NEAR(glm::distance(near.points.back(), request.goal), 4, 0.01);

  request = kAcross;
  request.via = {{2, 0, 2}};
  request.other_goals = {{7, 0, 2}};
  const Path tour = Walk(snapshot, request);
  EXPECT_EQ(tour.goal_index, 1);
  EXPECT_EQ(tour.length, 13);
}

TEST(Walking, DijkstraExpandsMoreAndIsNoLonger) {
  const Snapshot snapshot(BakeYard(YardWithBox({9.5, 0, 6}, {10.5, 3, 13})));
  PathRequest request = kAcross;
  request.trace = true;
  const Path star = Walk(snapshot, request);
  request.search.algorithm = Algorithm::kDijkstra;
  const Path dijkstra = Walk(snapshot, request);
  EXPECT_GT(dijkstra.expansions, star.expansions);
  EXPECT_LE(dijkstra.length, star.length + 1e-9);
  EXPECT_EQ(dijkstra.trace.value().cells.size(), dijkstra.expansions);
}

TEST(Walking, ARequestChoosesAmongTheMapsWalkers) {
  const Walker rat{0.1, 0.3, 0.1};
  const Snapshot snapshot(
      BakeYard(YardWithBox({10, 1, -2}, {11, 2, 22}), {kPerson, rat}));
  PathRequest request = kAcross;
  EXPECT_EQ(Walk(snapshot, request, rat).status, PathStatus::kComplete);
  request.radius = 0.4F;
  EXPECT_EQ(Walk(snapshot, request).status, PathStatus::kUnreachable);
  request.walker.step = 0.2;
  EXPECT_THAT(Walk(snapshot, request).message, HasSubstr("it has 0.1,0.3,0.1"));
  request.radius = 1;
  EXPECT_THAT(Walk(snapshot, request).message, HasSubstr("at least radius 1 "));
}

TEST(Walking, WrongWalkersAndRequestsAreNamed) {
  const auto bake = [](const Walker& walker) {
    return Bake(Yard(), {.voxel_size = kYardVoxel, .walkers = {walker}});
  };
  EXPECT_THAT(bake({-1, 2, 0.5}), IsInvalid("radius"));
  EXPECT_THAT(bake({1, std::nan(""), 0.5}), IsInvalid("height"));
  EXPECT_THAT(bake({1, 2, 2}), IsInvalid("step"));
  EXPECT_THAT(bake({1, 2, 1, 90}), IsInvalid("max_slope"));
  EXPECT_THAT(bake({9, 2, 1}), IsInvalid("raise the voxel size"));
  EXPECT_THAT(bake({0, 0.2, 0}), IsInvalid("lower the voxel size"));

  EXPECT_THAT(
      Pathfinder().Find(Snapshot(BakeYard(Yard(), {})), kAcross).message,
      HasSubstr("--walker"));
  PathRequest request = kAcross;
  request.curve.emplace();
  EXPECT_EQ(Walk(Yard(), request).message, "a walk cannot have a curve");
}

}  // namespace
}  // namespace airlane
