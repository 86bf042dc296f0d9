// Tries to break each promise, on foot and in random yards.

#include <atomic>
#include <thread>

#include "absl/strings/str_cat.h"
#include "engine/format/airmap.h"
#include "engine/spatial/surveyor.h"
#include "tests/support/matchers.h"
#include "tests/support/walking.h"

namespace airlane {
namespace {

class WalkingPromises : public RandomYardTest {
 protected:
  Pathfinder pathfinder_;
};

TEST_P(WalkingPromises, EveryPointHasGroundUnderItAndRoomAboveIt) {
  const SnapshotPtr snapshot = RandomYard()->snapshot();
  const WalkJudge judge(*snapshot, snapshot->map().walkers()[0]);
  int judged = 0;
  for (int i = 0; i < 30; ++i) {
    PathRequest request = RandomWalk();
    request.allow_partial = true;
    if (Chance(0.2)) request.goal_tolerance = Uniform(0, 3);
    if (Chance(0.2)) {
      request.max_expansions = static_cast<uint32_t>(UniformInt(1, 9));
    }
    if (Chance(0.2)) request.search.algorithm = Algorithm::kGreedy;
    const Path path = pathfinder_.Find(*snapshot, request);
    ASSERT_NE(path.status, PathStatus::kInvalid) << path.message;
    if (path.points.empty()) continue;
    EXPECT_TRUE(judge.IsWalkable(path.points));
    ++judged;
  }
  EXPECT_GT(judged, 5);
}

TEST_P(WalkingPromises, ADoorwayWithRoomToSpareIsFoundAtAnyAngle) {
  const Walker walker{Uniform(0, 0.8), Uniform(1, 2), Uniform(0.1, 0.5)};
  const double angle = Uniform(0, 7);
  const Vec3 along(std::cos(angle), 0, std::sin(angle));
  const Vec3 through(-along.z, 0, along.x);
  const Vec3 door = PointIn({{8, 0, 8}, {12, 0, 12}});
  const Vec3 up(0, 1, 0);
  const auto with_half_width = [&](double half) {
    Level level = Yard();
    AddQuad(level, door + along * half, along * 30.0, up * 3.0);
    AddQuad(level, door - along * half, along * -30.0, up * 3.0);
    AddQuad(level, door - along * half, along * 2.0 * half,
            up * (walker.step - 0.01));
    AddQuad(level, door - along * half + up * (walker.step + walker.height),
            along * 2.0 * half, up);
    return pathfinder_
        .Find(Snapshot(BakeYard(level, {walker})),
              WalkBetween(door + (along - through) * 4.0,
                          door + (along + through) * 4.0))
        .status;
  };
  EXPECT_EQ(with_half_width(walker.radius + 2.6 * kYardVoxel),
            PathStatus::kComplete);
  EXPECT_EQ(with_half_width(walker.radius * 0.99), PathStatus::kUnreachable);
}

TEST_P(WalkingPromises, UpdatesEqualARebake) {
  const std::unique_ptr<World> world = RandomYard();
  World fresh(*world->snapshot());
  std::vector<Edit> at_once;
  for (int i = 0; i < 6; ++i) {
    AddObstacle prop = RandomProp(absl::StrCat("extra-", i));
    ASSERT_THAT(world->Apply(prop), IsOk());
    pathfinder_.Find(*world->snapshot(), RandomWalk());
    prop.pose.position = PointIn({Vec3(0), {20, 1, 20}});
    ASSERT_THAT(world->Apply(MoveObstacle{prop.name, prop.pose.position}),
                IsOk());
    if (Chance(0.4)) {
      ASSERT_THAT(world->Apply(RemoveObstacle{prop.name}), IsOk());
    } else {
      at_once.insert(at_once.begin(), prop);
    }
  }
  ASSERT_THAT(fresh.Apply(at_once), IsOk());

  const SnapshotPtr updated = world->snapshot();
  const SnapshotPtr rebaked = fresh.snapshot();
  for (int i = 0; i < 40; ++i) {
    PathRequest request = RandomWalk();
    if (i % 8 == 0) request.locomotion = Locomotion::kMixed;
    EXPECT_TRUE(SameAnswer(pathfinder_.Find(*updated, request),
                           Pathfinder().Find(*rebaked, request)));
    const NearestFootholds nearest{request.start, 3};
    EXPECT_EQ(
        Surveyor(*updated, pathfinder_).Answer(nearest).value().footholds,
        Surveyor(*rebaked, pathfinder_).Answer(nearest).value().footholds);
  }
}

TEST_P(WalkingPromises, AnObstacleIsWalkedAsIfItWereBaked) {
  World world(BakeYard(Yard()));
  Level level = Yard();
  for (int i = 0; i < 8; ++i) {
    const AddObstacle prop = RandomProp(absl::StrCat("prop-", i));
    level.solids.push_back(Solid::Create(prop.shape, prop.pose).value());
    ASSERT_THAT(world.Apply(prop), IsOk());
  }
  const Snapshot baked(BakeYard(level));
  for (int i = 0; i < 40; ++i) {
    PathRequest request = RandomWalk();
    request.snap_distance = 0;
    request.start.y = request.goal.y = 1;
    Path among_obstacles = pathfinder_.Find(*world.snapshot(), request);
    const Path expected = pathfinder_.Find(baked, request);
    // Only the name of a failure's cause may differ.
    among_obstacles.message = expected.message;
    among_obstacles.failure = expected.failure;
    EXPECT_TRUE(SameAnswer(among_obstacles, expected));
  }
}

TEST_P(WalkingPromises, AnswersDoNotDependOnThreads) {
  const SnapshotPtr snapshot = RandomYard()->snapshot();
  const std::string file = EncodeAirmap(snapshot->map()).value();
  const Snapshot one(DecodeAirmap(file, 1).value());
  const Snapshot three(DecodeAirmap(file, 3).value());
  for (int i = 0; i < 20; ++i) {
    const PathRequest request = RandomWalk();
    EXPECT_TRUE(SameAnswer(pathfinder_.Find(one, request),
                           Pathfinder().Find(three, request)));
  }
}

TEST_P(WalkingPromises, AFieldAgreesWithSingleWalks) {
  const SnapshotPtr snapshot = RandomYard()->snapshot();
  PathRequest request = RandomWalk();
  DistanceField field{.goal = request.goal,
                      .snap_distance = request.snap_distance};
  for (int i = 0; i < 60; ++i) field.positions.push_back(RandomWalk().start);
  const std::vector<Bearing> bearings =
      Surveyor(*snapshot, pathfinder_).Answer(field).value().bearings;
  ASSERT_EQ(bearings.size(), field.positions.size());

  double by_field = 0;
  double by_walks = 0;
  for (size_t i = 0; i < bearings.size(); ++i) {
    request.start = field.positions[i];
    const Path walk = pathfinder_.Find(*snapshot, request);
    ASSERT_EQ(bearings[i].status, walk.status);
    if (walk.status != PathStatus::kComplete) continue;
    by_field += bearings[i].distance;
    by_walks += walk.length;

    const Vec3 way = (bearings[i].next - walk.points.front()) * Vec3(1, 0, 1);
    EXPECT_NEAR(glm::dot(way, bearings[i].direction), glm::length(way), 0.01);
    const Path first = pathfinder_.Find(
        *snapshot, WalkBetween(walk.points.front(), bearings[i].next));
    EXPECT_EQ(first.status, PathStatus::kComplete);
    EXPECT_LE(first.length, bearings[i].distance + 0.05);
  }
  EXPECT_NEAR(by_field, by_walks, 0.05 * by_walks);
}

TEST_P(WalkingPromises, MixedRoutesAreSoundAndFoundWhereEitherWayAloneIs) {
  const SnapshotPtr snapshot = RandomYard()->snapshot();
  const WalkJudge judge(*snapshot, snapshot->map().walkers()[0]);
  for (int i = 0; i < 12; ++i) {
    PathRequest request = RandomWalk();
    if (Chance(0.5)) request.locomotion = Locomotion::kFly;
    const Path alone = pathfinder_.Find(*snapshot, request);
    const bool on_foot = request.locomotion == Locomotion::kWalk;
    if (on_foot && alone.status == PathStatus::kComplete) {
      request.start = alone.points.front();
      request.goal = alone.points.back();
    }
    request.locomotion = Locomotion::kMixed;
    request.mixed_costs = {Uniform(1, 4), Uniform(1, 4), Uniform(0, 5)};
    const Path route = pathfinder_.Find(*snapshot, request);
    ASSERT_NE(route.status, PathStatus::kInvalid) << route.message;
    if (on_foot && alone.status == PathStatus::kComplete) {
      ASSERT_EQ(route.status, PathStatus::kComplete);
      EXPECT_LE(route.cost, alone.length * request.mixed_costs.walk + 1e-9);
    }
    if (route.status == PathStatus::kComplete) {
      EXPECT_TRUE(judge.IsSound(route, snapshot->map().layers()[0].radius()));
    }
  }
}

AIRLANE_RUN_WITH_SEEDS(WalkingPromises, 16);

TEST(ConcurrentWalks, EachAnswerIsThatOfItsOwnRevision) {
  Level level;
  AddQuad(level, {0, 0, 9}, {0, 0, 2}, {20, 0, 0});
  World world(BakeYard(level));
  std::atomic<int> answered = 0;
  const auto walk = [&](const std::stop_token& stop) {
    for (Pathfinder pathfinder; !stop.stop_requested(); ++answered) {
      const SnapshotPtr snapshot = world.snapshot();
      const bool shut = snapshot->revision() % 2 == 1;
      EXPECT_EQ(pathfinder.Find(*snapshot, WalkBetween({2, 0, 10}, {18, 0, 10}))
                    .status,
                shut ? PathStatus::kUnreachable : PathStatus::kComplete);
      const auto nearest =
          Surveyor(*snapshot, pathfinder).Answer(NearestFootholds{{10, 3, 10}});
      EXPECT_NEAR(nearest.value().footholds.at(0).distance, shut ? 2 : 3, 1e-9);
    }
  };
  const std::jthread first(walk);
  const std::jthread second(walk);
  for (int round = 0; round < 20 || answered < 100; ++round) {
    ASSERT_THAT(world.Apply(BoxObstacle("crate", {9, 0, 9}, {11, 1, 11})),
                IsOk());
    ASSERT_THAT(world.Apply(RemoveObstacle{"crate"}), IsOk());
  }
}

}  // namespace
}  // namespace airlane
