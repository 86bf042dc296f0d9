// Curves, margins and clearances.

#include "absl/algorithm/container.h"
#include "engine/flight/route_check.h"
#include "engine/search/pathfinder.h"
#include "tests/support/flight.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

using testing::HasSubstr;

size_t StopsOf(const Path& path) {
  const std::vector<double> speeds = path.curve.value().speeds;
  return static_cast<size_t>(
      std::count(speeds.begin() + 1, speeds.end() - 1, 0));
}

// A passage one voxel wide, with a right angle at (11.5, 1.5, 1.5).
MapPtr Elbow() {
  Level level;
  level.solids = {BoxBetween({0, 0, 2}, {11, 3, 13}),
                  BoxBetween({0, 0, 0}, {13, 3, 1}),
                  BoxBetween({12, 0, 0}, {13, 3, 13})};
  return BakeIn({13, 3, 13}, std::move(level));
}

TEST(Curve, OnAStraightSpeedsUpCruisesAndBrakes) {
  const Path path =
      Find(BakeIn(Vec3(128)),
           {.start = {10, 5, 5},
            .goal = {110, 5, 5},
            .curve = CurveRequest{.max_speed = 10, .max_acceleration = 5}});
  EXPECT_THAT(path.points,
              testing::ElementsAre(Vec3(10, 5, 5), Vec3(20, 5, 5),
                                   Vec3(100, 5, 5), Vec3(110, 5, 5)));
  EXPECT_THAT(path.curve.value().speeds, testing::ElementsAre(0, 10, 10, 0));
  EXPECT_THAT(path.curve.value().times, testing::ElementsAre(0, 2, 10, 12));
}

TEST(Curve, RoundsACornerAtFullSpeedWhereThereIsRoom) {
  Level level;
  level.solids = {BoxBetween({0, 0, 100}, {100, 16, 200})};
  const MapPtr map = BakeIn({200, 16, 200}, std::move(level));
  const Path path = Find(map, {.start = {10, 8, 90},
                               .goal = {110, 8, 190},
                               .curve = CurveRequest{10, 10, 8}});
  ASSERT_TRUE(KeepsToItsLimits(path));
  EXPECT_TRUE(Oracle(Snapshot(map)).IsFlyable(path.points, 0));
  const std::vector<double>& speeds = path.curve.value().speeds;
  EXPECT_NEAR(*std::min_element(speeds.begin() + 1, speeds.end() - 1), 10,
              1e-9);
  EXPECT_LT(path.length, 1.02 * 2 * std::hypot(90, 10));
}

TEST(Curve, SlowsForATightCornerAndStopsForOneBelowItsRadius) {
  PathRequest request{.start = {1.5, 1.5, 1.5},
                      .goal = {11.5, 1.5, 11.5},
                      .curve = CurveRequest{10, 20, 0.3}};
  const Path slowed = Find(Elbow(), request);
  ASSERT_TRUE(KeepsToItsLimits(slowed));
  EXPECT_EQ(StopsOf(slowed), 0);
  EXPECT_LT(slowed.curve.value().speeds[slowed.points.size() / 2], 9);

  request.curve = CurveRequest{10, 20, 5};
  const Path stopped = Find(Elbow(), request);
  ASSERT_TRUE(KeepsToItsLimits(stopped));
  EXPECT_EQ(StopsOf(stopped), 1);
  EXPECT_EQ(stopped.curve.value().breach, "");

  request.curve = CurveRequest{10, 20, 5, 4};
  EXPECT_EQ(Find(Elbow(), request).status, PathStatus::kUnreachable);
}

TEST(Curve, AnAgentThatCannotHoverTurnsBackInALoop) {
  const Vec3 away(-10, 0, 0);
  const Path path =
      Find(BakeIn(Vec3(128)), {.start = {60, 64, 64},
                               .goal = {100, 64, 64},
                               .curve = CurveRequest{10, 10, 12, 8, away}});
  ASSERT_TRUE(KeepsToItsLimits(path, away));
  EXPECT_EQ(path.curve.value().breach, "");
  EXPECT_GE(*absl::c_min_element(path.curve.value().speeds), 8);
  EXPECT_GT(path.length, 40 + 12 * 3.14);
}

TEST(Curve, AnAgentThatCannotHoverLoopsRoundASharpViaPoint) {
  const Vec3 velocity(10, 0, 0);
  for (const double radius : {0.5, 5.0, 10.0}) {
    const Path path =
        Find(BakeIn(Vec3(128)),
             {.start = {30, 64, 64},
              .goal = {30, 64, 66},
              .via = {{60, 64, 64}},
              .curve = CurveRequest{20, 40, radius, 5, velocity}});
    EXPECT_TRUE(KeepsToItsLimits(path, velocity));
    EXPECT_EQ(path.curve.value().breach, "") << radius;
    EXPECT_EQ(path.points.at(path.via_indices.at(0)), Vec3(60, 64, 64));
  }
}

TEST(Curve, TurnsGentlyFromAnyVelocityWithNoStopAndNoCrawl) {
  const MapPtr map = BakeIn(Vec3(128));
  for (const double speed : {1e-12, 1e-6, 1e-3, 1.0, 5.0}) {
    for (const Vec3& way :
         {Vec3(1, 0, 0.2), Vec3(1, 0, 1), Vec3(0, 1, 0), Vec3(-1, 0, 0)}) {
      const Path path =
          Find(map, {.start = {30, 64, 64},
                     .goal = {90, 64, 64},
                     .curve = CurveRequest{20, 40, 5, 0, way * speed}});
      EXPECT_TRUE(KeepsToItsLimits(path, way * speed));
      EXPECT_LT(path.curve.value().times.back(), 4.2)
          << speed;  // 3.5 from rest.
      EXPECT_TRUE(way.x <= 0 || StopsOf(path) == 0) << speed;
    }
  }
}

TEST(Curve, OutlivesAnyNumbersThatItAccepts) {
  const MapPtr map = TwoRooms();
  const Oracle oracle{Snapshot(map)};
  const std::array sizes = {1e-9, 1e-3, 10.0, 1e4, 1e9, 1e12};
  for (const double speed : sizes) {
    for (const double top : sizes) {
      for (const double acceleration : sizes) {
        for (const double radius : {0.0, 1e5, 1e12}) {
          PathRequest request = kThroughTheDoor;
          request.curve = CurveRequest{
              top, acceleration, radius, radius == 0 ? top : 0, {speed, 0, 0}};
          request.allow_partial = true;
          request.max_expansions = 10'000;
          const Path path = Find(map, request);
          ASSERT_TRUE(oracle.IsFlyable(path.points, 0));
          ASSERT_TRUE(std::isfinite(path.curve.value().times.back()));
        }
      }
    }
  }
}

TEST(Curve, SaysSoWhenItsLimitsCannotBeKept) {
  const MapPtr map = TwoRooms();
  PathRequest request{.start = {28, 5, 5},
                      .goal = {60, 5, 5},
                      .curve = CurveRequest{20, 5, 1, 0, {20, 0, 0}}};
  const Path doomed = Find(map, request);
  EXPECT_EQ(doomed.status, PathStatus::kComplete);
  EXPECT_THAT(doomed.curve.value().breach, HasSubstr("brake or turn in time"));
  EXPECT_TRUE(KeepsToItsLimits(doomed));
  EXPECT_TRUE(Oracle(Snapshot(map)).IsFlyable(doomed.points, 0));

  request.curve = CurveRequest{5, 20, 1, 0, {0, 10, 0}};
  const Path hasty = Find(map, request);
  EXPECT_THAT(hasty.curve.value().breach, HasSubstr("above max_speed"));
  EXPECT_TRUE(KeepsToItsLimits(hasty, {0, 10, 0}));
}

TEST(Curve, FindsANewWayFromWhereItsMomentumCarriesIt) {
  // It is in the doorway, too fast to stay on this side of the wall.
  const Vec3 velocity(12, 0, 0);
  const MapPtr map = TwoRooms();
  const Path path = Find(map, {.start = {29, 32, 32},
                               .goal = {28, 5, 5},
                               .curve = CurveRequest{12, 4, 1, 0, velocity}});
  EXPECT_EQ(path.curve.value().breach, "");
  EXPECT_TRUE(KeepsToItsLimits(path, velocity));
  EXPECT_TRUE(Oracle(Snapshot(map)).IsFlyable(path.points, 0));
}

TEST(Curve, RefusesWrongLimits) {
  for (const auto& [curve, field] :
       {std::pair(CurveRequest{.max_speed = 0}, "max_speed"),
        {{.max_acceleration = NAN}, "max_acceleration"},
        {{.turn_radius = -1}, "turn_radius"},
        {{.max_speed = 1, .min_speed = 2}, "min_speed"},
        {{.velocity = Vec3(kInfinity)}, "velocity"}}) {
    const Path path = Find(BakeIn(Vec3(16)),
                           {.start = Vec3(1), .goal = Vec3(2), .curve = curve});
    EXPECT_EQ(path.status, PathStatus::kInvalid);
    EXPECT_THAT(path.message, HasSubstr(field));
  }
}

TEST(Margin, IsKeptWhereThereIsRoomAndTheMiddleWhereNot) {
  PathRequest request = kThroughTheDoor;
  request.margin = 2;
  const Path roomy = Find(TwoRooms(), request);
  EXPECT_GE(*absl::c_min_element(roomy.clearances), 2);

  // The doorway is 8 wide.
  request.goal.x = 59;
  request.margin = 4.5;
  const Path narrow = Find(TwoRooms(), request);
  EXPECT_GT(*absl::c_min_element(narrow.clearances), 3.2);
  EXPECT_GE(narrow.clearances.front(), 4.5);
  EXPECT_GE(narrow.clearances.back(), 4.5);
}

TEST(Margin, IsKeptByACurveThatStartsWithAVelocity) {
  PathRequest request = kThroughTheDoor;
  request.margin = 2;
  request.curve = CurveRequest{.velocity = {6, 5, 5}};
  const Path path = Find(TwoRooms(), request);
  EXPECT_GE(*absl::c_min_element(path.clearances), 1.7);
}

class RandomFlights : public SeededTest {};

TEST_P(RandomFlights, AreFlyableWithinTheirLimitsAndReportTrueClearances) {
  const SnapshotPtr snapshot = RandomWorld()->snapshot();
  const Map& map = snapshot->map();
  const double voxel = map.grid().voxel_size();
  const Oracle oracle(*snapshot);
  Pathfinder pathfinder;
  int flown = 0;
  for (int i = 0; i < 40; ++i) {
    SCOPED_TRACE(i);
    PathRequest request = RandomRequest(map);
    if (Chance(0.3)) request.via = {PointIn(map.grid().bounds())};
    request.margin = Chance(0.5) ? Uniform(0, 4) * voxel : 0;
    const Vec3 velocity =
        Chance(0.5) ? PointIn({Vec3(-5), Vec3(5)}) * voxel : Vec3(0);
    const CurveRequest curve{Uniform(9, 30) * voxel, Uniform(5, 60) * voxel,
                             Chance(0.3) ? 0 : Uniform(0, 5) * voxel, 0,
                             velocity};
    if (Chance(0.8)) request.curve = curve;
    request.report_clearances = true;
    const Path path = pathfinder.Find(*snapshot, request);
    if (path.points.empty()) continue;
    ++flown;

    const double radius = request.radius.value();
    ASSERT_TRUE(oracle.IsFlyable(path.points, radius));
    ASSERT_EQ(CheckRoute(*snapshot, {path.points, radius}).value(),
              std::nullopt);
    ASSERT_TRUE(SameAnswer(path, Pathfinder().Find(*snapshot, request)));
    if (request.curve) {
      const bool from_rest = path.curve.value().breach.ends_with("from rest");
      ASSERT_TRUE(KeepsToItsLimits(path, from_rest ? Vec3(0) : velocity));
    }
    if (path.status == PathStatus::kComplete) {
      ASSERT_EQ(path.via_indices.size(), request.via.size());
    }
    for (const uint32_t via : path.via_indices) {
      EXPECT_LE(glm::distance(path.points[via], request.via[0]),
                request.snap_distance);
    }
    ASSERT_EQ(path.clearances.size() + 1, path.points.size());
    for (size_t j = 0; j < path.clearances.size();
         j += 1 + path.clearances.size() / 6) {
      const double reported = path.clearances[j] + radius;
      const double truth = oracle.ClearanceAlong(
          path.points[j], path.points[j + 1], 2 * reported + voxel);
      ASSERT_LE(reported, truth + 1e-7 * voxel);
      ASSERT_GE(reported, truth * 0.999 - 1e-6 * voxel);
    }
  }
  EXPECT_GT(flown, 0);
}

AIRLANE_RUN_WITH_SEEDS(RandomFlights, 20);

}  // namespace
}  // namespace airlane
