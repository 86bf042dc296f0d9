// Footholds, and the arcs of feet between them.

#include "tests/support/footholds.h"

#include "client/sdk/foot_arc.h"
#include "engine/spatial/surveyor.h"
#include "tests/support/matchers.h"
#include "tests/support/walking.h"

namespace airlane {
namespace {

const Vec3 kUp(0, 1, 0);

std::vector<Foothold> Nearest(const Snapshot& snapshot,
                              const NearestFootholds& query) {
  Pathfinder pathfinder;
  return Surveyor(snapshot, pathfinder).Answer(query).value().footholds;
}

MATCHER_P2(IsAt, point, normal, "") {
  *result_listener << ToString(arg.point) << ", normal "
                   << ToString(arg.normal);
  return glm::distance(arg.point, point) < 1e-9 &&
         glm::distance(arg.normal, normal) < 1e-9;
}

auto IsOneAt(const Vec3& point, const Vec3& normal) {
  return testing::ElementsAre(IsAt(point, normal));
}

TEST(Footholds, AreOnFloorsWallsAndCeilingsAndFaceThePoint) {
  Level level = Yard();
  AddQuad(level, {10.1, 0, 0}, {0, 4, 0}, {0, 0, 20});
  AddQuad(level, {0, 4, 0}, {10.1, 0, 0}, {0, 0, 20});
  const Snapshot snapshot(BakeYard(level));
  EXPECT_THAT(Nearest(snapshot, {{3.3, 1, 7.7}}), IsOneAt({3.3, 0, 7.7}, kUp));
  EXPECT_THAT(Nearest(snapshot, {{3.3, 0, 7.7}}), IsOneAt({3.3, 0, 7.7}, kUp));
  EXPECT_THAT(Nearest(snapshot, {{3.3, 3, 7.7}}), IsOneAt({3.3, 4, 7.7}, -kUp));
  EXPECT_THAT(Nearest(snapshot, {{9.9, 1, 5}}),
              IsOneAt({10.1, 1, 5}, {-1, 0, 0}));
  EXPECT_THAT(Nearest(snapshot, {{10.2, 1, 5}}),
              IsOneAt({10.1, 1, 5}, {1, 0, 0}));
  EXPECT_THAT(Nearest(snapshot, {{15, 1e6, 5}}).at(0).point.y, 4);

  EXPECT_THAT(Nearest(snapshot, {.point = {9.3, 1.5, 5}, .max_slope = 45}),
              IsOneAt({9.3, 0, 5}, kUp));
  EXPECT_THAT(Nearest(snapshot, {.point = {3, -0.1, 5}, .max_slope = 45}),
              IsOneAt({3, 0, 5}, kUp));
  EXPECT_THAT(Nearest(snapshot, {.point = {3, 1, 5}, .max_distance = 0.9}),
              testing::IsEmpty());
}

TEST(Footholds, TheTopOfAThinWallIsNoFloorButThatOfABallIs) {
  Level level = Yard();
  AddQuad(level, {10.125, 0, 0}, {0, 2, 0}, {0, 0, 20});
  level.solids.push_back(Solid::Create(Sphere{1}, {{4, 1, 4}}).value());
  const Snapshot snapshot(BakeYard(level));
  const Vec3 over_wall(10.125, 2.5, 10);
  EXPECT_THAT(Nearest(snapshot, {over_wall}), IsOneAt({10.125, 2, 10}, kUp));
  EXPECT_EQ(
      Nearest(snapshot, {.point = over_wall, .max_slope = 45}).at(0).point.y,
      0);
  EXPECT_NEAR(
      Nearest(snapshot, {.point = {4, 3, 4}, .max_slope = 45}).at(0).distance,
      1, 0.05);
}

TEST(Footholds, FollowObstacles) {
  World world(BakeYard(Yard()));
  const NearestFootholds query{{10, 3, 10}};
  ASSERT_THAT(world.Apply(BoxObstacle("crate", {9, 0, 9}, {11, 1.1, 11})),
              IsOk());
  EXPECT_THAT(Nearest(*world.snapshot(), query), IsOneAt({10, 1.1, 10}, kUp));
  EXPECT_THAT(
      Nearest(*world.snapshot(), {.point = query.point, .ignore = {{"crate"}}}),
      IsOneAt({10, 0, 10}, kUp));
  // The floor under the crate is no foothold.
  EXPECT_GT(
      Nearest(*world.snapshot(), {.point = {10, 0.1, 10}, .max_slope = 45})
          .at(0)
          .distance,
      0.99);
  ASSERT_THAT(world.Apply(MoveObstacle{"crate", {2, 0, 2}}), IsOk());
  EXPECT_THAT(Nearest(*world.snapshot(), query), IsOneAt({10, 0, 10}, kUp));
}

TEST(Footholds, WrongQueriesAreNamed) {
  Pathfinder pathfinder;
  const Snapshot snapshot(BakeYard(Yard()));
  const Surveyor surveyor(snapshot, pathfinder);
  EXPECT_THAT(surveyor.Answer(NearestFootholds{.count = 0}),
              IsInvalid("count"));
  EXPECT_THAT(surveyor.Answer(NearestFootholds{Vec3(kInfinity)}),
              IsInvalid("point"));
  EXPECT_THAT(surveyor.Answer(NearestFootholds{.max_slope = -1}),
              IsInvalid("max_slope"));
  EXPECT_THAT(Surveyor(Snapshot(BakeYard(Yard(), {})), pathfinder)
                  .Answer(NearestFootholds()),
              IsInvalid("--walker"));
}

using RandomFootholds = RandomYardTest;

TEST_P(RandomFootholds, EqualBruteForceAndLieOnTrueShapes) {
  const SnapshotPtr snapshot = RandomYard()->snapshot();
  const BruteFootholds brute(*snapshot);
  Oracle oracle(snapshot->map().level(), Aabb{Vec3(-1e9), Vec3(1e9)});
  snapshot->obstacles().ForEach(
      [&](const Obstacle& obstacle) { oracle.Add(obstacle.solid); });
  Pathfinder pathfinder;
  for (int i = 0; i < 200; ++i) {
    NearestFootholds query{
        PointIn(Aabb{Vec3(0), {20, 4, 20}}.Grown(Chance(0.3) ? 500 : 0)),
        static_cast<uint32_t>(UniformInt(1, 9))};
    if (Chance(0.3)) query.max_slope = Uniform(0, 85);
    if (Chance(0.2)) query.max_distance = Uniform(0, 3);
    const auto answer = Surveyor(*snapshot, pathfinder).Answer(query).value();
    ASSERT_TRUE(brute.Matches(query, answer));
    for (const Foothold& foothold : answer.footholds) {
      EXPECT_LT(oracle.Clearance(foothold.point), 1e-6);
      EXPECT_NEAR(glm::distance(foothold.point, query.point), foothold.distance,
                  1e-9);
      EXPECT_NEAR(glm::length(foothold.normal), 1, 1e-9);
    }
  }
}

AIRLANE_RUN_WITH_SEEDS(RandomFootholds, 8);

class FootArcs : public testing::Test {
 protected:
  absl::StatusOr<std::vector<Vec3>> Plan(const FootStep& step) {
    const FootArc arc = FootArc::Create(step).value();
    const SnapshotPtr snapshot = world_.snapshot();
    std::vector<absl::StatusOr<SpatialAnswer>> answers;
    for (const SpatialQuery& cast : arc.Casts()) {
      answers.push_back(Surveyor(*snapshot, pathfinder_).AnswerAny(cast));
    }
    return arc.Lowest(answers);
  }

  World world_{BakeYard(Yard())};
  Pathfinder pathfinder_;
  FootStep step_{{{9, 0, 10}, kUp}, {{11, 0, 10}, kUp}, 0.2, 0, 0.05};
};

TEST_F(FootArcs, RiseByTheLiftWhereNothingIsInTheWay) {
  const std::vector<Vec3> points = Plan(step_).value();
  EXPECT_EQ(points.front(), Vec3(9, 0.05, 10));
  EXPECT_EQ(points.back(), Vec3(11, 0.05, 10));
  EXPECT_NEAR(points[FootArc::kSegments / 2].y, 0.25, 1e-9);
}

TEST_F(FootArcs, AreRaisedToClearWhatLiesBetween) {
  ASSERT_THAT(world_.Apply(BoxObstacle("log", {9.8, 0, 5}, {10.2, 0.6, 15})),
              IsOk());
  const std::vector<Vec3> points = Plan(step_).value();
  EXPECT_TRUE(
      Oracle(*world_.snapshot())
          .IsFlyable(std::span(points).subspan(1, FootArc::kSegments - 1),
                     step_.radius));
  EXPECT_LT(points[FootArc::kSegments / 2].y, 1);

  step_.max_lift = 0.5;
  EXPECT_THAT(Plan(step_), Fails(absl::StatusCode::kNotFound, "0.5"));
}

TEST_F(FootArcs, GoFromAFloorToAWall) {
  ASSERT_THAT(world_.Apply(BoxObstacle("wall", {11, 0, 5}, {12, 4, 15})),
              IsOk());
  step_.to = {{11, 1, 10}, {-1, 0, 0}};
  EXPECT_EQ(Plan(step_).value().back(), Vec3(10.95, 1, 10));
  step_.to.normal = Vec3(0);
  EXPECT_THAT(FootArc::Create(step_), IsInvalid("to needs a normal"));
}

}  // namespace
}  // namespace airlane
