#include "client/sdk/chaser.h"
#include "engine/search/pathfinder.h"
#include "tests/support/flight.h"
#include "tests/support/matchers.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

Path Tube(std::vector<Vec3> points, double clearance) {
  Path path{.status = PathStatus::kComplete, .points = std::move(points)};
  path.clearances.assign(path.points.size() - 1, clearance);
  return path;
}

Pilot PilotOn(const Path& path, const FollowerOptions& options = {}) {
  Pilot pilot{PathFollower::Create(options).value(), {path.points.front()}};
  pilot.follower.Follow(path);
  return pilot;
}

TEST(PathFollower, ArrivesAsSoonAsItsLimitsAllowAndStays) {
  Pilot pilot = PilotOn(Tube({{0, 0, 0}, {50, 0, 0}}, 1));
  EXPECT_EQ(pilot.Fly(60), FollowState::kArrived);
  // 5 m/s, and half a second lost in all to starting and stopping.
  EXPECT_NEAR(pilot.seconds(), 10.5, 0.2);
  for (int i = 0; i < 60; ++i) EXPECT_EQ(pilot.Step(), FollowState::kArrived);
  EXPECT_LT(glm::distance(pilot.trail.back(), {50, 0, 0}), 1e-6);
}

TEST(PathFollower, LooksAheadToCutACornerOnlyAsFarAsThereIsRoom) {
  const auto seconds_with = [](double clearance) {
    const Path path = Tube({{0, 0, 0}, {20, 0, 0}, {20, 0, 20}}, clearance);
    Pilot pilot = PilotOn(path);
    EXPECT_EQ(pilot.Fly(60), FollowState::kArrived);
    for (const Vec3& point : pilot.trail) EXPECT_LE(ExcessOver(path, point), 0);
    return pilot.seconds();
  };
  EXPECT_LT(seconds_with(1) + 0.3, seconds_with(0.001));
}

TEST(PathFollower, FliesSegmentsThatHaveNoClearance) {
  for (const Vec3& goal : {Vec3(10, 0, 0), Vec3(10, 3, 7)}) {
    const Path path = Tube({{0, 0, 0}, goal}, 0);
    Pilot pilot = PilotOn(path);
    EXPECT_EQ(pilot.Fly(60), FollowState::kArrived);
    for (const Vec3& point : pilot.trail) {
      ASSERT_LE(ExcessOver(path, point), 1e-9);
    }
  }
}

TEST(PathFollower, KeepsToACurvesSpeeds) {
  const Path path = Pathfinder().Find(
      Snapshot(BakeIn(Vec3(64))),
      {.start = Vec3(5), .goal = Vec3(30), .curve = CurveRequest{2, 1}});
  Pilot pilot = PilotOn(path);
  EXPECT_EQ(pilot.Fly(60), FollowState::kArrived);
  EXPECT_NEAR(pilot.fastest, 2, 1e-6);
  EXPECT_NEAR(pilot.seconds(), path.curve.value().times.back(), 1);
}

TEST(PathFollower, VisitsAViaPointThatItCouldCutOff) {
  Path path = Tube({{0, 0, 0}, {10, 0, 0}, {0, 0, 0.5}}, 20);
  path.via_indices = {1};
  Pilot pilot = PilotOn(path);
  EXPECT_EQ(pilot.follower.vias_left(), 1);
  EXPECT_EQ(pilot.Fly(60), FollowState::kArrived);
  EXPECT_GT(LengthOf(pilot.trail), 19.5);
  EXPECT_EQ(pilot.follower.vias_left(), 0);
}

TEST(PathFollower, SwitchesSmoothlyToAPathThatForksBehindIt) {
  const Path old = Tube({{0, 0, 0}, {50, 0, 0}}, 0.3);
  for (const Vec3& goal : {Vec3(0, 0, 20), Vec3(50, 0, 1)}) {
    Pilot pilot = PilotOn(old);
    pilot.Fly(2);
    const Path fresh = Tube({pilot.trail.back(), goal}, 0.3);
    pilot.Fly(2.5);
    pilot.follower.Follow(fresh);
    double slowest = kInfinity;
    for (int i = 0; i < 30; ++i) {
      ASSERT_EQ(pilot.Step(), FollowState::kFollowing);
      slowest = std::min(slowest, glm::length(pilot.velocity));
    }
    EXPECT_EQ(slowest > 4.9, goal.x == 50);
    EXPECT_EQ(pilot.Fly(60), FollowState::kArrived);
    EXPECT_LE(pilot.hardest, 10 + 1e-9);
    for (const Vec3& point : pilot.trail) {
      ASSERT_LE(std::min(ExcessOver(old, point), ExcessOver(fresh, point)), 0);
    }
  }
}

TEST(PathFollower, ReportsThatItIsIdleStuckOrOffCourse) {
  PathFollower follower = PathFollower::Create({}).value();
  const Steering idle = follower.Steer(Vec3(0), {3, 0, 0}, 0.1);
  EXPECT_EQ(idle.state, FollowState::kIdle);
  EXPECT_EQ(idle.velocity, Vec3(2, 0, 0));

  follower.Follow(Tube({{0, 0, 0}, {50, 0, 0}}, 1));
  for (int i = 0; i < 8; ++i) {
    EXPECT_EQ(follower.Steer({5, 0, 0}, Vec3(0), 0.25).state,
              FollowState::kFollowing);
  }
  EXPECT_EQ(follower.Steer({5, 0, 0}, Vec3(0), 0.25).state,
            FollowState::kStuck);
  follower.Follow(Tube({{5, 0, 0}, {50, 0, 0}}, 1));
  EXPECT_EQ(follower.Steer({5, 0, 0}, Vec3(0), 0.25).state, FollowState::kStuck)
      << "a new path is no progress";

  const Steering lost = follower.Steer({30, 3, 0}, Vec3(0), 0.25);
  EXPECT_EQ(lost.state, FollowState::kOffCourse);
  EXPECT_GE(lost.aim.x, 33);
  EXPECT_EQ(lost.aim.y, 0);
  EXPECT_EQ(lost.distance_left, 20);
}

TEST(PathFollower, RefusesWrongOptionsAndOutlivesAWrongPosition) {
  EXPECT_THAT(PathFollower::Create({.max_acceleration = 0}),
              IsInvalid("max_acceleration"));
  Pilot pilot = PilotOn(Tube({{0, 0, 0}, {50, 0, 0}}, 1));
  EXPECT_EQ(pilot.follower.Steer(Vec3(NAN), Vec3(0), 1).state,
            FollowState::kOffCourse);
  EXPECT_EQ(pilot.Fly(60), FollowState::kArrived);
}

class RandomCourses : public SeededTest {};

TEST_P(RandomCourses, AreFlownToTheEndWithinTheirClearances) {
  const SnapshotPtr snapshot = RandomWorld()->snapshot();
  const double voxel = snapshot->map().grid().voxel_size();
  const Aabb& bounds = snapshot->map().grid().bounds();
  for (int i = 0; i < 15; ++i) {
    SCOPED_TRACE(i);
    PathRequest request{.start = PointIn(bounds),
                        .goal = PointIn(bounds),
                        .snap_distance = 20 * voxel,
                        .allow_partial = true,
                        .margin = Chance(0.5) ? voxel : 0,
                        .report_clearances = true};
    if (Chance(0.3)) request.via = {PointIn(bounds)};
    if (Chance(0.5)) request.curve.emplace();
    const Path path = Pathfinder().Find(*snapshot, request);
    if (path.points.empty()) continue;
    const FollowerOptions options{Uniform(4, 40) * voxel,
                                  Uniform(4, 80) * voxel, 0.2 * voxel,
                                  0.1 * voxel};
    Pilot pilot = PilotOn(path, options);
    ASSERT_EQ(pilot.Fly(200), FollowState::kArrived);
    EXPECT_LE(pilot.fastest, options.max_speed * (1 + 1e-9));
    EXPECT_LE(pilot.hardest, options.max_acceleration * (1 + 1e-9));
    for (const Vec3& point : pilot.trail) {
      ASSERT_LE(ExcessOver(path, point), 1e-9);
    }
  }
}

AIRLANE_RUN_WITH_SEEDS(RandomCourses, 15);

TEST(Chaser, AsksAgainOnlyWhenItsTargetHasMovedEnough) {
  Chaser chaser({.goal_tolerance = 2, .curve = CurveRequest()});
  const auto asks = [&](double x, double y, double seconds = 1) {
    return chaser.Update(Vec3(0), {1, 0, 0}, {x, y, 0}, seconds);
  };
  const PathRequest first = asks(100, 0, 0).value();
  EXPECT_EQ(first.goal, Vec3(100, 0, 0));
  EXPECT_EQ(first.goal_tolerance, 2);
  EXPECT_EQ(first.curve.value().velocity, Vec3(1, 0, 0));

  EXPECT_FALSE(asks(100, 9));  // Under a tenth of the distance.
  EXPECT_TRUE(asks(100, 11));
  EXPECT_FALSE(asks(3, 0, 0.2));  // Too soon.
  EXPECT_TRUE(asks(3, 0, 0.2));
  EXPECT_FALSE(asks(3, 0.9));  // Under the least move.
  chaser.AskAgain();
  EXPECT_TRUE(asks(3, 0));
}

}  // namespace
}  // namespace airlane
