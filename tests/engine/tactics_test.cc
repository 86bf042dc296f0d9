// Cover and vantage.

#include "tests/support/tactics.h"

#include "tests/support/matchers.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

// Planks that touch, at x = 20 to 21, from z = 10 to 22 and from floor to
// ceiling.
MapPtr Fence() {
  Level level;
  for (int z = 10; z < 22; ++z) AddBoxMesh(level, {20, 0, z}, {21, 8, z + 1});
  return BakeIn({40, 8, 32}, std::move(level), {1});
}

const Cover kFromTheWest{{15, 4, 4}, {{2, 4, 16}}, 30, 4};

TEST(Cover, IsBehindTheFenceAndNearestFirst) {
  const Snapshot world(Fence());
  TacticsJudge judge(world, 1);
  const Places places = judge.Ask(kFromTheWest);
  ASSERT_EQ(places.points.size(), 4);
  EXPECT_TRUE(judge.Approves(kFromTheWest, places));
  EXPECT_LT(places.distances[0], 14);

  Cover query = kFromTheWest;
  query.taken = {places.points[0]};
  EXPECT_GE(glm::distance(judge.Ask(query).points.at(0), places.points[0]), 2);
  query = kFromTheWest;
  query.at = places.points[1];
  EXPECT_EQ(judge.Ask(query).points.at(0), query.at);
  query = kFromTheWest;
  query.distance = 8;
  EXPECT_THAT(judge.Ask(query).points, testing::IsEmpty());
  query = kFromTheWest;
  query.threats.emplace_back(39, 4, 16);
  EXPECT_THAT(judge.Ask(query).points, testing::IsEmpty());
}

TEST(Cover, IsNotGivenWhereAChinkShowsTheAgent) {
  Level level;
  for (int z = 10; z < 22; ++z) {
    AddQuad(level, {20, 0, z}, {0, 8, 0}, {0, 0, 0.99});
  }
  const Snapshot world(BakeIn({40, 8, 32}, std::move(level), {1}));
  EXPECT_THAT(TacticsJudge(world, 1).Ask(kFromTheWest).points,
              testing::IsEmpty());
}

TEST(Cover, CountsObstaclesAndHolesButNotTheThreatsOwnBody) {
  World world(BakeIn({40, 8, 32}, {}, {1}));
  const auto count = [&] {
    return TacticsJudge(*world.snapshot(), 1).Ask(kFromTheWest).points.size();
  };
  ASSERT_THAT(
      world.Apply(SetBody{"player", Sphere{1}, {kFromTheWest.threats[0]}}),
      IsOk());
  ASSERT_THAT(
      world.Apply(AddObstacle{"turret", Sphere{1}, {kFromTheWest.threats[0]}}),
      IsOk());
  EXPECT_EQ(count(), 0);
  ASSERT_THAT(world.Apply(AddObstacle{"boulder", Sphere{3}, {{20, 4, 16}}}),
              IsOk());
  EXPECT_EQ(count(), 4);

  World holed(Fence());
  ASSERT_THAT(
      holed.Apply(AddHole{"window", Cuboid{{4, 0.2, 40}}, {{20, 4, 16}}}),
      IsOk());
  const SnapshotPtr snapshot = holed.snapshot();
  const Places places = TacticsJudge(*snapshot, 1).Ask(kFromTheWest);
  ASSERT_THAT(places.points, testing::Not(testing::IsEmpty()));
  for (const Vec3& point : places.points) EXPECT_GT(std::abs(point.y - 4), 1.1);
}

TEST(Vantage, KeepsToItsBandsAndToWhatCanBeReached) {
  World world(TwoRooms({1}));
  Vantage query{{5, 5, 5}, {50, 20, 20}, 10, 10, {3, 3}, std::nullopt, 5};
  const SnapshotPtr open = world.snapshot();
  TacticsJudge judge(*open, 1);
  const Places places = judge.Ask(query);
  EXPECT_EQ(places.points.size(), 5);
  EXPECT_TRUE(judge.Approves(query, places));
  query.distance = 20;
  EXPECT_THAT(judge.Ask(query).points, testing::IsEmpty());

  ASSERT_THAT(world.Apply(Door()), IsOk());
  query = {{5, 5, 5}, {50, 20, 20}, 0, 40};
  EXPECT_THAT(TacticsJudge(*world.snapshot(), 1).Ask(query).points,
              testing::IsEmpty());
}

TEST(Vantage, SeesATargetThatStandsOnTheFloor) {
  Level level;
  AddQuad(level, {0, 10, 0}, {0, 0, 20}, {20, 0, 0});
  const Snapshot world(BakeIn(Vec3(32), std::move(level), {1}));
  const Places places =
      TacticsJudge(world, 1).Ask(Vantage{{10, 4, 10}, {10, 10, 10}, 3, 8});
  EXPECT_GT(places.points.at(0).y, 10);
}

TEST(Tactics, RefuseWrongQueries) {
  const Snapshot world(TwoRooms());
  Pathfinder pathfinder;
  const Surveyor surveyor(world, pathfinder);
  EXPECT_THAT(surveyor.Answer(Cover{Vec3(5), {}, 9}), IsInvalid("threat"));
  EXPECT_THAT(surveyor.Answer(Cover{Vec3(5), {Vec3(NAN)}, 9}),
              IsInvalid("threats"));
  EXPECT_THAT(surveyor.Answer(Cover{Vec3(5), {Vec3(9)}, 0}),
              IsInvalid("distance"));
  EXPECT_THAT(surveyor.Answer(Cover{Vec3(-50), {Vec3(9)}, 9}),
              IsInvalid("not free"));
  EXPECT_THAT(surveyor.Answer(Cover{Vec3(5), {Vec3(9)}, 9, 65}),
              IsInvalid("count"));
  EXPECT_THAT(surveyor.Answer(Vantage{Vec3(5), Vec3(9), 5, 4}),
              IsInvalid("min_range"));
  EXPECT_THAT(surveyor.Answer(Vantage{Vec3(5), Vec3(9), 0, 4, {2, 1}}),
              IsInvalid("height"));
}

class RandomTactics : public SeededTest {};

TEST_P(RandomTactics, PassCastsAndPaths) {
  const SnapshotPtr snapshot = RandomWorld()->snapshot();
  const Map& map = snapshot->map();
  const double size = MaxComponent(map.grid().bounds().size());
  Pathfinder pathfinder;
  const auto points = Surveyor(*snapshot, pathfinder)
                          .Answer(RandomPoints{.count = 24, .anywhere = true})
                          .value()
                          .points;
  TacticsJudge judge(*snapshot, map.layers().front().radius());
  for (size_t i = 0; i + 2 < points.size(); i += 3) {
    const Cover cover{
        points[i], {points[i + 1], points[i + 2]}, Uniform(0.2, 1) * size, 3};
    ASSERT_TRUE(judge.Approves(cover, judge.Ask(cover))) << i;
    const Vantage vantage{points[i], points[i + 1], size / 8, size / 4,
                          {},        std::nullopt,  3};
    ASSERT_TRUE(judge.Approves(vantage, judge.Ask(vantage))) << i;
  }
}

AIRLANE_RUN_WITH_SEEDS(RandomTactics, 20);

}  // namespace
}  // namespace airlane
