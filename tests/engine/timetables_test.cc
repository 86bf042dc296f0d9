// Scheduled bodies, and the timed paths that miss them.

#include "engine/flight/path_tracker.h"
#include "engine/flight/route_check.h"
#include "engine/spatial/surveyor.h"
#include "tests/support/flight.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"
#include "tests/support/schedules.h"

namespace airlane {
namespace {

testing::AssertionResult KeepsItsTimes(const Path& path,
                                       const Departure& departure) {
  if (path.times.size() != path.points.size() ||
      path.times.at(0) != departure.time) {
    return testing::AssertionFailure()
           << "there is no time for each point: " << path.message;
  }
  for (size_t i = 1; i < path.points.size(); ++i) {
    if (glm::distance(path.points[i - 1], path.points[i]) >
        departure.speed * (path.times[i] - path.times[i - 1]) * (1 + 1e-6) +
            1e-9) {
      return testing::AssertionFailure()
             << "segment " << i - 1 << " is too fast";
    }
  }
  return testing::AssertionSuccess();
}

// It fills the doorway of TwoRooms() until `opens`, and then sinks out of it.
SetBody Shutter(double opens) {
  return {.name = "shutter",
          .shape = Cuboid{{2, 12, 12}},
          .pose = {},
          .schedule = {{{opens, {Vec3(32)}}, {opens + 1, {{32, 16, 32}}}}}};
}

PathRequest ThroughTheDoorAt(double time) {
  PathRequest request = kThroughTheDoor;
  request.departure = {time, 10};
  return request;
}

TEST(Schedule, MovesItsBodyWithTheClockAndRebuildsNothing) {
  World world(RailYard());
  EXPECT_EQ(world.Apply(Train()).value().rebuilt_chunks, 0);
  Pathfinder pathfinder;
  for (const double time : {8.0, 8.0 + 16 * 5, -8.0}) {
    EXPECT_EQ(world.Apply(SetClock{time}).value().rebuilt_chunks, 0);
    const auto cast = Surveyor(*world.snapshot(), pathfinder)
                          .Answer(Cast{{1, 2, 30}, {239, 2, 30}});
    EXPECT_NEAR(cast.value().hit.value().point.x, 80, 1e-9);
    EXPECT_EQ(world.snapshot()->contents().bodies.Find("train")->velocity,
              Vec3(25, 0, 0));
  }

  World restored(RailYard());
  ASSERT_THAT(restored.Apply(EditsToRestore(world.snapshot()->contents())),
              IsOk());
  EXPECT_EQ(restored.snapshot()->contents().bodies.Find("train")->AsEdit(),
            world.snapshot()->contents().bodies.Find("train")->AsEdit());
  ASSERT_THAT(world.Apply(SetBody{"train", Sphere{1}, {}}), IsOk());
  EXPECT_EQ(world.snapshot()->contents().schedules.size(), 0);
}

TEST(Schedule, RefusesWrongKeys) {
  World world(TwoRooms());
  const auto set = [&](const Schedule& schedule) {
    return world.Apply(SetBody{
        .name = "a", .shape = Sphere{1}, .pose = {}, .schedule = schedule});
  };
  EXPECT_THAT(set({{{1}, {1}}}),
              IsInvalid("key 1: its time, 1, must be later"));
  EXPECT_THAT(set({{{NAN}}}), IsInvalid("key 0"));
  EXPECT_THAT(set({{{0, {Vec3(kInfinity)}}}}), IsInvalid("position"));
  EXPECT_THAT(set({{{0}}, true}), IsInvalid("two if it loops"));
  EXPECT_THAT(set({std::vector<Keyframe>(limits::kKeysPerSchedule + 1)}),
              IsInvalid("at most"));
  EXPECT_THAT(world.Apply(SetClock{kInfinity}), IsInvalid("clock"));
  EXPECT_EQ(world.revision(), 0);
}

TEST(TimedPath, IsThePlainPathIfItMeetsNothing) {
  World world(TwoRooms());
  ASSERT_THAT(world.Apply(Shutter(5)), IsOk());
  const Path plain = Find(world, kThroughTheDoor);
  const Path timed = Find(world, ThroughTheDoorAt(100));
  EXPECT_EQ(timed.points, plain.points);
  EXPECT_EQ(timed.expansions, plain.expansions);
  EXPECT_NEAR(timed.times.back(), 100 + plain.length / 10, 1e-9);
}

TEST(TimedPath, WaitsForADoorThatWillOpen) {
  for (const double opens : {10.0, 3000.0}) {
    World world(TwoRooms());
    ASSERT_THAT(world.Apply(Shutter(opens)), IsOk());
    const Path path = Find(world, ThroughTheDoorAt(0));
    ASSERT_TRUE(KeepsItsTimes(path, {0, 10}));
    EXPECT_TRUE(Misses(Shutter(opens), path.points, path.times, 0));
    EXPECT_NE(std::ranges::adjacent_find(path.points), path.points.end());
    EXPECT_NEAR(path.times.back(), opens + 6, 1.5);
  }
}

TEST(TimedPath, TakesAnotherRouteRoundABodyThatStays) {
  World world(TwoRooms());
  SetBody plug = Shutter(0);
  plug.schedule.keys.pop_back();
  ASSERT_THAT(world.Apply(plug), IsOk());
  PathRequest request = ThroughTheDoorAt(0);
  const Path none = Find(world, request);
  EXPECT_EQ(none.status, PathStatus::kUnreachable);
  EXPECT_EQ(none.failure,
            (Failure{.cause = Failure::Cause::kBody, .name = "shutter"}));
  request.allow_partial = true;
  EXPECT_GT(Find(world, request).points.back().x, 20);

  ASSERT_THAT(world.Apply(AddHole{"vent", Sphere{4}, {{32, 58, 58}}}), IsOk());
  const Path round = Find(world, ThroughTheDoorAt(0));
  ASSERT_EQ(round.status, PathStatus::kComplete);
  EXPECT_TRUE(Misses(plug, round.points, round.times, 0));
  request.ignore.names = {"shutter"};
  EXPECT_LT(Find(world, request).length, 100);
}

TEST(TimedPath, StepsIntoAnAlcoveForATrainThatComesHeadOn) {
  Level level;
  level.solids = {BoxBetween({0, 0, 4}, {28, 4, 10}),
                  BoxBetween({34, 0, 4}, {100, 4, 10})};
  World world(BakeIn({100, 4, 10}, level));
  const SetBody train{.name = "train",
                      .shape = Cuboid{{20, 4, 4}},
                      .pose = {},
                      .schedule = {{{0, {{130, 2, 2}}}, {20, {{-70, 2, 2}}}}}};
  ASSERT_THAT(world.Apply(train), IsOk());
  const Path path = Find(
      world,
      {.start = {10, 2, 2}, .goal = {90, 2, 2}, .departure = Departure{0, 5}});
  ASSERT_TRUE(KeepsItsTimes(path, {0, 5}));
  EXPECT_TRUE(Misses(train, path.points, path.times, 0));
  EXPECT_TRUE(Oracle(*world.snapshot()).IsFlyable(path.points, 0));
}

TEST(TimedPath, SaysWhenItsStartIsHitAndRefusesWrongOptions) {
  World world(TwoRooms());
  ASSERT_THAT(world.Apply(Shutter(5)), IsOk());
  PathRequest request = ThroughTheDoorAt(0);
  request.start = Vec3(32);
  EXPECT_EQ(Find(world, request).status, PathStatus::kStartBlocked);
  request.departure = {0, 0};
  EXPECT_THAT(Find(world, request).message, testing::HasSubstr("speed"));
  request.departure = {0, 1, 0, 2};
  EXPECT_THAT(Find(world, request).message, testing::HasSubstr("time_margin"));
  request.curve.emplace();
  EXPECT_THAT(Find(world, request).message, testing::HasSubstr("min_speed"));
}

TEST(TimedPath, OfAnAircraftCirclesInPlaceOfWaiting) {
  for (const double opens : {0.0, 40.0}) {
    World world(TwoRooms());
    ASSERT_THAT(world.Apply(Shutter(opens)), IsOk());
    PathRequest request{.start = {8, 32, 32},
                        .goal = {50, 32, 32},
                        .curve = CurveRequest{12, 40, 5, 8, {8, 0, 0}},
                        .departure = Departure()};
    const Path path = Find(world, request);
    ASSERT_EQ(path.status, PathStatus::kComplete) << path.message;
    EXPECT_TRUE(FliesLikeAnAircraft(path, {8, 0, 0}));
    EXPECT_TRUE(Misses(Shutter(opens), path.points, path.times, 0));
    EXPECT_NEAR(path.times.back(), opens + 5, 4);
  }
}

TEST(TimedPath, IsReportedWhenAScheduleChangesUnderIt) {
  World world(TwoRooms());
  const Path path = Find(world, ThroughTheDoorAt(20));
  PathTracker tracker(world.snapshot());
  ASSERT_EQ(tracker.Track(1, {.points = path.points, .times = path.times},
                          *world.snapshot()),
            std::nullopt);
  ASSERT_EQ(tracker.Track(2, {.points = path.points}, *world.snapshot()),
            std::nullopt);
  ASSERT_THAT(world.Apply(Shutter(5)), IsOk());
  EXPECT_THAT(tracker.Advance(world.snapshot()), testing::IsEmpty());
  ASSERT_THAT(world.Apply(Shutter(50)), IsOk());
  const auto blocked = tracker.Advance(world.snapshot());
  ASSERT_EQ(blocked.size(), 1);
  EXPECT_EQ(blocked[0].second.body, "shutter");
}

class RandomSchedules : public SeededTest {
 protected:
  SetBody RandomBody(const std::string& name, const Aabb& bounds) {
    SetBody body{name,
                 RandomShape(UniformInt(0, kShapeKinds - 1),
                             MaxComponent(bounds.size()) / 3),
                 {}};
    std::vector<Keyframe>& keys = body.schedule.keys;
    for (double time = Uniform(-3, 3); keys.size() < 2 || Chance(0.6);
         time += Uniform(0.5, 5)) {
      keys.push_back({time, RandomPose(bounds)});
      if (keys.size() > 1 && Chance(0.4)) {
        keys.back().pose.rotation = keys.end()[-2].pose.rotation;
      }
    }
    body.schedule.loop = Chance(0.7);
    return body;
  }
};

TEST_P(RandomSchedules, AreMissedAtEveryInstant) {
  const std::unique_ptr<World> world = RandomWorld();
  const Map& map = world->snapshot()->map();
  const double voxel = map.grid().voxel_size();
  std::vector<SetBody> bodies;
  while (bodies.size() < 6) {
    bodies.push_back(RandomBody("body" + std::to_string(bodies.size()),
                                map.grid().bounds()));
    ASSERT_THAT(world->Apply(bodies.back()), IsOk());
  }
  const SnapshotPtr snapshot = world->snapshot();
  const Oracle oracle(*snapshot);
  for (int i = 0; i < 20; ++i) {
    SCOPED_TRACE(i);
    PathRequest request = RandomRequest(map);
    request.max_expansions = 20'000;
    if (Chance(0.2)) request.via = {PointIn(map.grid().bounds())};
    const Departure departure{Uniform(-10, 10), Uniform(3, 12) * voxel};
    request.departure = departure;
    if (Chance(0.25)) {
      request.curve = {20 * voxel, 60 * voxel, voxel, 2 * voxel,
                       PointIn({Vec3(-5), Vec3(5)}) * voxel};
    }
    const Path path = Pathfinder().Find(*snapshot, request);
    ASSERT_NE(path.status, PathStatus::kInvalid) << path.message;
    if (path.points.empty()) continue;
    const double radius = request.radius.value();
    ASSERT_TRUE(request.curve
                    ? FliesLikeAnAircraft(path, request.curve->velocity)
                    : KeepsItsTimes(path, departure));
    ASSERT_TRUE(oracle.IsFlyable(path.points, radius));
    for (const SetBody& body : bodies) {
      ASSERT_TRUE(Misses(body, path.points, path.times, radius));
    }
    ASSERT_EQ(CheckRoute(*snapshot, {.points = path.points,
                                     .radius = radius,
                                     .times = path.times})
                  .value(),
              std::nullopt);
    if (path.status == PathStatus::kComplete) {
      ASSERT_EQ(path.via_indices.size(), request.via.size());
    }
  }
}

AIRLANE_RUN_WITH_SEEDS(RandomSchedules, 20);

}  // namespace
}  // namespace airlane
