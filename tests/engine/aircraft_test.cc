// Routes for flyers with a least speed. Curves are judged from their points.

#include <numbers>

#include "engine/geometry/angles.h"
#include "engine/search/pathfinder.h"
#include "tests/support/flight.h"
#include "tests/support/jet_course.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"

namespace airlane {
namespace {

const Vec3 kEast(40, 0, 0);

MapPtr Sky(Level level = {}) {
  return Bake(std::move(level), {.voxel_size = 4,
                                 .radii = {kJetRadius},
                                 .bounds = Aabb{Vec3(0), Vec3(800)}})
      .value();
}

PathRequest JetTo(const Vec3& goal) {
  return {.start = {200, 400, 400}, .goal = goal, .curve = Jet(kEast)};
}

void ExpectFlown(const Snapshot& world, const PathRequest& request,
                 const Path& path) {
  ASSERT_EQ(path.status, PathStatus::kComplete) << path.message;
  EXPECT_TRUE(FliesLikeAnAircraft(path, request.curve.value().velocity));
  EXPECT_TRUE(Oracle(world).IsFlyable(path.points, kJetRadius));
  EXPECT_EQ(path.points.front(), request.start);
  EXPECT_EQ(path.points.at(
                path.curve.value().arrival.value_or(path.points.size() - 1)),
            request.goal);
}

Path Flown(const MapPtr& map, const PathRequest& request) {
  Path path = Find(map, request);
  ExpectFlown(Snapshot(map), request, path);
  return path;
}

TEST(Angles, AgreeWithTheStandardLibrary) {
  for (int degrees = -360; degrees <= 360; degrees += 7) {
    const Angle angle = Angle::Of(degrees * kDegree);
    EXPECT_NEAR(angle.sine, std::sin(degrees * kDegree), 1e-13);
    EXPECT_NEAR(angle.cosine, std::cos(degrees * kDegree), 1e-13);
    EXPECT_NEAR(ArcTangent(angle.sine, angle.cosine),
                std::atan2(angle.sine, angle.cosine), 1e-13);
  }
}

TEST(Aircraft, SolvesWhatItsExhaustiveTwinDoes) {
  for (const JetCourse& course : {JetCourse::Towers(), JetCourse::Canyon()}) {
    const Snapshot world(course.map());
    const Oracle oracle(world);
    int solvable = 0;
    int solved = 0;
    double ratios = 0;
    for (PathRequest trip : course.Trips(30)) {
      trip.max_expansions = 200'000;
      const Path path = Pathfinder().Find(world, trip);
      const std::optional<double> twin = course.TwinLength(trip);
      solvable += twin ? 1 : 0;
      if (path.status != PathStatus::kComplete) {
        EXPECT_TRUE(path.points.empty());
        EXPECT_EQ(path.failure.value().cause, Failure::Cause::kLimit);
        continue;
      }
      ASSERT_TRUE(FliesLikeAnAircraft(path, trip.curve.value().velocity));
      ASSERT_TRUE(oracle.IsFlyable(path.points, kJetRadius));
      solved += twin ? 1 : 0;
      ratios += twin ? path.length / *twin : 0;
    }
    ASSERT_GE(solvable, 5);
    EXPECT_GE(solved, 0.95 * solvable);
    EXPECT_LE(ratios / solved, 1.15);
  }
}

TEST(Aircraft, TurnsBackInHalfACircleAndBanksIntoIt) {
  const Path path = Flown(Sky(), JetTo({100, 400, 500.3}));
  EXPECT_NEAR(path.length, 50 * std::numbers::pi + 100, 1);
  const Curve curve = path.curve.value();
  const double speed = (curve.speeds[9] + curve.speeds[10]) / 2;
  EXPECT_NEAR(curve.banks[9], std::atan(speed * speed / 50 / 9.81) / kDegree,
              0.1);
  EXPECT_EQ(curve.banks.back(), 0);
  EXPECT_NEAR(curve.headings.back().x, -1, 1e-4);
  EXPECT_LT(Flown(Sky(), JetTo({100, 400, 299.7})).curve.value().banks[9], -60);
}

TEST(Aircraft, SpiralsToAGoalThatIsTooSteep) {
  const MapPtr map = Sky();
  EXPECT_NEAR(Flown(map, JetTo({220, 700, 400})).length, 660, 60);
  PathRequest dive = JetTo({220, 100, 400});
  dive.curve->dive_angle = 15;
  EXPECT_NEAR(Flown(map, dive).length, 1260, 100);
}

TEST(Aircraft, ArrivesOnTheHeadingThatItIsGiven) {
  const MapPtr map = Sky();
  for (const Vec3& heading :
       {Vec3(1, 0, 0), Vec3(-3, 0, 0), Vec3(0, 0.5, 1), Vec3(-1, -0.4, -1)}) {
    for (const Vec3& goal :
         {Vec3(500, 430, 380), Vec3(210, 400, 420), Vec3(200, 400, 400)}) {
      PathRequest request = JetTo(goal);
      request.curve->arrive_heading = heading;
      const Path path = Flown(map, request);
      if (path.length == 0) continue;
      EXPECT_GT(glm::dot(glm::normalize(goal - path.points.end()[-2]),
                         glm::normalize(heading)),
                0.995);
      EXPECT_LT(path.length, 750);
    }
  }
}

TEST(Aircraft, PrefersAnArrivalThatItCanFlyOnFrom) {
  Level level;
  level.solids = {BoxBetween({620, 0, 0}, Vec3(800))};
  const MapPtr map = Sky(level);
  const Path path = Flown(map, JetTo({600, 400, 400}));
  Flown(map, {.start = path.points.back(),
              .goal = {200, 400, 400},
              .curve = Jet(path.curve.value().headings.back() * 40.0)});
}

TEST(Aircraft, BrakesBeforeItCanTurnTightlyAndSpeedsUpFromRest) {
  for (const double speed : {0.0, 10.0, 60.0}) {
    PathRequest request = JetTo({150, 400, 450});
    request.curve->velocity = {speed, 0, 0};
    EXPECT_NEAR(Flown(Sky(), request).curve.value().speeds.back(), 40, 1e-6);
  }
}

TEST(Aircraft, HoldsInACircleAfterItsGoal) {
  const JetCourse course = JetCourse::Towers();
  int held = 0;
  for (PathRequest trip : course.Trips(10)) {
    trip.curve->hold = true;
    const Path path = Find(course.map(), trip);
    if (path.points.empty()) continue;
    ExpectFlown(Snapshot(course.map()), trip, path);
    const Curve curve = path.curve.value();
    const size_t circle = curve.circle.value();
    EXPECT_EQ(path.points.back(), path.points.at(circle));
    EXPECT_GT(glm::dot(curve.headings.back(), curve.headings[circle]),
              1 - 1e-6);
    ++held;
  }
  EXPECT_GE(held, 4);
}

TEST(Aircraft, NamesTheLimitThatStandsInItsWay) {
  const auto blamed = [](const MapPtr& map, PathRequest request) {
    request.max_expansions = 100'000;
    const Path path = Find(map, request);
    EXPECT_THAT(path.status, testing::AnyOf(PathStatus::kUnreachable,
                                            PathStatus::kBudgetExhausted));
    EXPECT_THAT(path.message, testing::HasSubstr(path.failure.value().name));
    request.allow_partial = true;
    const Path partial = Find(map, request);
    EXPECT_EQ(partial.status, PathStatus::kPartial);
    EXPECT_TRUE(Oracle(Snapshot(map)).IsFlyable(partial.points, kJetRadius));
    return path.failure.value().name;
  };
  Level pipe;
  pipe.solids = {BoxBetween({0, 0, 0}, {800, 380, 800}),
                 BoxBetween({0, 420, 0}, Vec3(800)),
                 BoxBetween({0, 0, 0}, {800, 800, 380}),
                 BoxBetween({0, 0, 420}, Vec3(800))};
  PathRequest back = JetTo({100, 400, 400});
  EXPECT_EQ(blamed(Sky(pipe), back), "turn_radius");
  back.curve->max_acceleration = 10;
  EXPECT_EQ(blamed(Sky(pipe), back), "max_acceleration");

  PathRequest ahead = JetTo({600, 400, 400});
  ahead.curve->arrive_heading = {-1, 0, 0};
  EXPECT_EQ(blamed(Sky(pipe), ahead), "arrive_heading");

  Level step;
  step.solids = {BoxBetween({0, 0, 0}, {800, 800, 380}),
                 BoxBetween({0, 0, 420}, Vec3(800)),
                 BoxBetween({350, 0, 0}, {800, 600, 800})};
  EXPECT_EQ(blamed(Sky(step), JetTo({700, 700, 400})), "climb_angle");

  PathRequest hasty = JetTo({700, 400, 400});
  hasty.curve->velocity = {70, 0, 0};
  EXPECT_EQ(blamed(Sky(), hasty), "max_speed");
}

TEST(Aircraft, KeepsTheOtherOptionsOfARequest) {
  World world(Sky());
  ASSERT_THAT(
      world.Apply(AddZone{"flak", Sphere{80}, {{450, 400, 400}}, {"flak"}}),
      IsOk());
  const auto nearest_to_flak = [&](const PathRequest& request) {
    const Path path = Find(world, request);
    ExpectFlown(*world.snapshot(), request, path);
    double least = kInfinity;
    for (size_t i = 1; i < path.points.size(); ++i) {
      const Vec3 flak(450, 400, 400);
      least = std::min(
          least, glm::distance(flak, ClosestOnSegment(path.points[i - 1],
                                                      path.points[i], flak)));
    }
    return least;
  };
  PathRequest request = JetTo({700, 400, 400});
  EXPECT_EQ(nearest_to_flak(request), 0);
  request.zone_costs = {{"flak", 20}};
  EXPECT_GT(nearest_to_flak(request), 75);
  request.zone_costs.clear();
  request.forbidden_zones = {"flak"};
  request.margin = 30;
  EXPECT_GT(nearest_to_flak(request), 80 + kJetRadius + request.margin / 2);

  request = JetTo({300, 400, 700});
  request.altitude = {399, 401};
  request.via = {{500, 400, 200}, {500, 400, 230}};
  request.other_goals = {{700, 400, 250}};
  const Path path = Find(world, request);
  EXPECT_TRUE(FliesLikeAnAircraft(path, kEast));
  EXPECT_EQ(path.goal_index, 1);
  EXPECT_EQ(path.points.at(path.via_indices.at(1)), request.via[1]);
  for (const Vec3& point : path.points) EXPECT_NEAR(point.y, 400, 1);
}

TEST(Aircraft, RefusesWrongLimits) {
  const MapPtr map = Sky();
  for (const auto& [curve, field] :
       {std::pair(CurveRequest{.climb_angle = 10}, "min_speed"),
        {{.min_speed = 1, .climb_angle = 91}, "climb_angle"},
        {{.min_speed = 1, .dive_angle = NAN}, "dive_angle"},
        {{.min_speed = 1, .arrive_heading = Vec3(0)}, "arrive_heading"},
        {{.min_speed = 1, .climb_angle = 10, .arrive_heading = Vec3(1)},
         "steeper"},
        {{.gravity = 0}, "gravity"}}) {
    const Path path =
        Find(map, {.start = Vec3(100), .goal = Vec3(200), .curve = curve});
    EXPECT_EQ(path.status, PathStatus::kInvalid);
    EXPECT_THAT(path.message, testing::HasSubstr(field));
  }
}

class RandomAircraft : public SeededTest {};

TEST_P(RandomAircraft, AreFlyableAndNeverBreakTheirLimits) {
  const SnapshotPtr snapshot = RandomWorld()->snapshot();
  const double voxel = snapshot->map().grid().voxel_size();
  const Oracle oracle(*snapshot);
  Pathfinder pathfinder;
  for (int i = 0; i < 20; ++i) {
    SCOPED_TRACE(i);
    PathRequest request = RandomRequest(snapshot->map());
    request.max_expansions = 20'000;
    if (Chance(0.2)) request.via = {PointIn(snapshot->map().grid().bounds())};
    CurveRequest curve{Uniform(9, 20) * voxel, Uniform(20, 60) * voxel,
                       Chance(0.3) ? 0 : Uniform(0, 5) * voxel,
                       Uniform(0.5, 8) * voxel};
    if (Chance(0.7)) {
      curve.velocity = PointIn({{-6, -0.1, -6}, {6, 0.1, 6}}) * voxel;
    }
    if (Chance(0.5)) curve.climb_angle = Uniform(20, 80);
    if (Chance(0.2)) curve.arrive_heading = PointIn({{-1, 0, -1}, {1, 0, 1}});
    curve.hold = Chance(0.2);
    request.curve = curve;
    const Path path = pathfinder.Find(*snapshot, request);
    ASSERT_NE(path.status, PathStatus::kInvalid) << path.message;
    ASSERT_TRUE(SameAnswer(path, Pathfinder().Find(*snapshot, request)));
    if (path.points.empty()) continue;
    ASSERT_TRUE(oracle.IsFlyable(path.points, request.radius.value()));
    if (path.status == PathStatus::kComplete ||
        path.curve.value().breach.empty()) {
      ASSERT_TRUE(FliesLikeAnAircraft(path, curve.velocity));
    }
  }
}

AIRLANE_RUN_WITH_SEEDS(RandomAircraft, 20);

}  // namespace
}  // namespace airlane
