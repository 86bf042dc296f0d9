// Aircraft, schedules and tactics through the C API.

#include <cmath>

#include "tests/c/yard.h"

namespace airlane {
namespace {

TEST_F(CApi, AnAircraftGetsHeadingsAndBanks) {
  auto options = Defaults<airlane_path_options>();
  options.aircraft = {4, -1, 0};
  options.turn_radius = 3;
  options.velocity = {-4, 0, 0};
  options.arrive_heading = {0, 0, 1};
  const airlane_paths* paths = nullptr;
  ASSERT_THAT(airlane_find_paths(world_, &kAcross, 1, &options, &paths),
              Succeeds());
  const airlane_path& path = paths->items[0];
  ASSERT_EQ(path.status, AIRLANE_PATH_COMPLETE) << path.message;
  EXPECT_EQ(path.headings[0].x, -1);
  EXPECT_EQ(path.headings[path.point_count - 1].z, 1);
  double steepest = 0;
  for (uint32_t i = 0; i < path.point_count; ++i) {
    EXPECT_NEAR(path.points[i].y, 2, 1e-6);
    steepest = std::max(steepest, std::abs(path.banks[i]));
  }
  EXPECT_GT(steepest, 25);
  EXPECT_THAT(airlane_free_paths(paths), Succeeds());
}

TEST_F(CApi, ABodyWithKeysFollowsTheClockAndDelaysATimedPath) {
  const airlane_key keys[] = {{10, {4, 6, 0}, {}}, {11, {4, 30, 0}, {}}};
  auto schedule = Defaults<airlane_thing_options>();
  schedule.keys = keys;
  schedule.key_count = 2;
  const airlane_shape gate = BoxAt({}, {1, 14, 50});
  ASSERT_THAT(airlane_set_thing(world_, AIRLANE_BODY, "gate", &gate, &schedule),
              Succeeds());
  auto options = Defaults<airlane_path_options>();
  options.timed = 1;
  options.speed = 5;
  const airlane_paths* paths = nullptr;
  ASSERT_THAT(airlane_find_paths(world_, &kAcross, 1, &options, &paths),
              Succeeds());
  EXPECT_GT(paths->items[0].times[paths->items[0].point_count - 1], 10);
  EXPECT_THAT(airlane_free_paths(paths), Succeeds());

  EXPECT_EQ(Cast({{2, 2, 0}, {8, 2, 0}}).kind, AIRLANE_HIT_BODY);
  ASSERT_THAT(airlane_set_clock(world_, 11), Succeeds());
  EXPECT_EQ(Cast({{2, 2, 0}, {8, 2, 0}}).kind, AIRLANE_HIT_NOTHING);
  EXPECT_THAT(airlane_move_thing(world_, AIRLANE_BODY, "gate", {}, {}),
              FailsWith(AIRLANE_FAILED_PRECONDITION, "clock"));
  EXPECT_THAT(
      airlane_set_thing(world_, AIRLANE_OBSTACLE, "gate", &gate, &schedule),
      FailsWith(AIRLANE_INVALID_ARGUMENT, "only a body"));
}

TEST_F(CApi, FindsCoverAndVantage) {
  const airlane_vec3 threat{-15, 2, 0};
  auto tactic = Defaults<airlane_tactic>();
  tactic.at = kAcross.from;
  tactic.threats = &threat;
  tactic.threat_count = 1;
  tactic.distance = 20;
  std::array<airlane_vec3, 2> points{};
  size_t count = points.size();
  ASSERT_THAT(
      airlane_find_cover(world_, &tactic, nullptr, points.data(), &count),
      Succeeds());
  EXPECT_EQ(count, 2);
  EXPECT_EQ(Cast({threat, points[1]}).kind, AIRLANE_HIT_LEVEL);

  tactic.target = kAcross.to;
  tactic.max_range = 6;
  ASSERT_THAT(
      airlane_find_vantage(world_, &tactic, nullptr, points.data(), &count),
      Succeeds());
  EXPECT_EQ(Cast({kAcross.to, points[0]}).kind, AIRLANE_HIT_NOTHING);
  EXPECT_THAT(
      airlane_find_cover(world_, nullptr, nullptr, points.data(), &count),
      FailsWith(AIRLANE_INVALID_ARGUMENT, "tactic"));
}

}  // namespace
}  // namespace airlane
