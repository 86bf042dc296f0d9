// Paths, updates, queries and agents through the C API.

#include <cmath>
#include <span>

#include "tests/c/yard.h"

namespace airlane {
namespace {

TEST_F(CApi, ABatchOfAnySizeKeepsItsOrder) {
  std::vector<airlane_segment> trips(5000);
  for (size_t i = 0; i < trips.size(); ++i) {
    trips[i] = {{5, 2, 0}, {5, 2, static_cast<double>(i) / 500}};
  }
  trips[4500].to.x = 99;
  trips[4501].to.x = NAN;
  const airlane_paths* paths = nullptr;
  ASSERT_THAT(
      airlane_find_paths(world_, trips.data(), trips.size(), nullptr, &paths),
      Succeeds());
  ASSERT_EQ(paths->count, trips.size());
  EXPECT_EQ(paths->items[4500].status, AIRLANE_PATH_OUT_OF_BOUNDS);
  EXPECT_EQ(paths->items[4501].status, AIRLANE_PATH_INVALID);
  EXPECT_THAT(paths->items[4501].message, testing::HasSubstr("goal"));
  EXPECT_DOUBLE_EQ(paths->items[4999].length, 9.998);
  EXPECT_EQ(paths->items[4999].points + 2, paths->points + paths->point_count);
  EXPECT_THAT(airlane_free_paths(paths), Succeeds());
}

TEST_F(CApi, AQuerySeesTheUpdatesBeforeIt) {
  const double plain = Find().length;
  EXPECT_NEAR(plain, 20, 1);
  const char* const tag = "door";
  auto tagged = Defaults<airlane_thing_options>();
  tagged.tags = {&tag, 1};
  const airlane_shape wall = BoxAt({0, 6, 0}, {1, 20, 60});
  ASSERT_THAT(
      airlane_set_thing(world_, AIRLANE_OBSTACLE, "gate", &wall, &tagged),
      Succeeds());
  EXPECT_EQ(Find().status, AIRLANE_PATH_UNREACHABLE);
  int32_t status = 0;
  ASSERT_THAT(airlane_can_reach(world_, &kAcross, 1, nullptr, &status),
              Succeeds());
  EXPECT_EQ(status, AIRLANE_PATH_UNREACHABLE);
  auto options = Defaults<airlane_path_options>();
  options.ignored_tags = tagged.tags;
  EXPECT_EQ(Find(&options).length, plain);

  ASSERT_THAT(
      airlane_move_thing(world_, AIRLANE_OBSTACLE, "gate", {15, 6, 0}, {}),
      Succeeds());
  EXPECT_EQ(Find().status, AIRLANE_PATH_COMPLETE);
  ASSERT_THAT(airlane_set_thing(world_, AIRLANE_ZONE, "fire", &wall, &tagged),
              Succeeds());
  options.forbidden_zones = tagged.tags;
  EXPECT_EQ(Find(&options).status, AIRLANE_PATH_UNREACHABLE);
  ASSERT_THAT(airlane_remove_thing(world_, AIRLANE_ZONE, "fire"), Succeeds());
  EXPECT_EQ(Find(&options).status, AIRLANE_PATH_COMPLETE);
}

TEST_F(CApi, ARefusedUpdateIsToldOnceByAQueryOrATick) {
  ASSERT_THAT(airlane_move_thing(world_, AIRLANE_OBSTACLE, "ghost", {}, {}),
              Succeeds());
  EXPECT_THAT(airlane_commit(world_), FailsWith(AIRLANE_NOT_FOUND, "ghost"));
  EXPECT_EQ(Tick().event_count, 0);

  ASSERT_THAT(airlane_move_thing(world_, AIRLANE_ZONE, "mist", {}, {}),
              Succeeds());
  const airlane_tick& tick = Tick();
  ASSERT_EQ(tick.event_count, 1);
  EXPECT_EQ(tick.events[0].kind, AIRLANE_EVENT_UPDATE_REFUSED);
  EXPECT_THAT(tick.events[0].message, testing::HasSubstr("mist"));
  EXPECT_THAT(airlane_commit(world_), Succeeds());
}

TEST_F(CApi, PointsAndNodesDescribeTheFreeSpace) {
  const airlane_vec3 in_wall = {0.2, 5, 0};
  airlane_vec3 point{};
  ASSERT_THAT(airlane_nearest_free(world_, &in_wall, 1, nullptr, &point),
              Succeeds());
  EXPECT_NEAR(point.x, 1.3, 0.31);

  const airlane_box corner = {{10, 2, 10}, {12, 4, 12}};
  size_t count = 1;
  ASSERT_THAT(
      airlane_random_points(world_, 7, &corner, nullptr, &point, &count),
      Succeeds());
  EXPECT_NEAR(point.x, 11, 1);

  auto options = Defaults<airlane_node_options>();
  options.within = {{-5, 4, -1}, {5, 6, 1}};
  std::vector<airlane_node> nodes(count = 1000);
  ASSERT_THAT(airlane_list_nodes(world_, &options, nodes.data(), &count),
              Succeeds());
  ASSERT_GT(count, 2);
  for (const airlane_node& node : std::span(nodes).first(count)) {
    EXPECT_NEAR(node.box.low.x, 0, 1.5);
    EXPECT_EQ(node.box.high.x - node.box.low.x, 0.5 * (1 << node.level));
  }
  count = 2;
  ASSERT_THAT(airlane_list_nodes(world_, &options, nodes.data(), &count),
              Succeeds());
  EXPECT_EQ(count, 2);
}

TEST_F(CApi, AnAgentFollowsABodyRoundTheWall) {
  const airlane_shape player = BoxAt({-8, 2, 5}, {1, 1, 1});
  ASSERT_THAT(
      airlane_set_thing(world_, AIRLANE_BODY, "player", &player, nullptr),
      Succeeds());
  ASSERT_THAT(
      airlane_move_thing(world_, AIRLANE_BODY, "player", kAcross.to, {}),
      Succeeds());
  auto order = Defaults<airlane_order>();
  order.kind = AIRLANE_FOLLOW_BODY;
  order.body = "player";
  order.distance = 2;
  ASSERT_THAT(airlane_add_agent(world_, 7, kAcross.from, nullptr), Succeeds());
  ASSERT_THAT(airlane_order_agent(world_, 7, &order, nullptr), Succeeds());
  const airlane_tick* tick = &Tick();

  const airlane_paths* paths = nullptr;
  ASSERT_THAT(airlane_list_agent_paths(world_, &paths), Succeeds());
  ASSERT_EQ(paths->count, 1);
  EXPECT_EQ(paths->items[0].agent, 7);
  EXPECT_NEAR(paths->items[0].length, 20, 1);
  EXPECT_THAT(airlane_free_paths(paths), Succeeds());

  for (int i = 0; i < 300 && tick->event_count == 0; ++i) {
    tick = &Tick();
    const airlane_vec3& at = tick->poses[0].position;
    ASSERT_GE(std::hypot(std::max(0.0, std::abs(at.x) - 0.5),
                         std::max(0.0, std::abs(at.z) - 5)),
              0.5);
  }
  ASSERT_EQ(tick->event_count, 1);
  EXPECT_EQ(tick->events[0].kind, AIRLANE_EVENT_ARRIVED);
  EXPECT_NEAR(tick->poses[0].position.x, 7, 1.5);

  ASSERT_THAT(airlane_order_agent(world_, 8, &order, nullptr), Succeeds());
  ASSERT_THAT(airlane_remove_agent(world_, 7), Succeeds());
  tick = &Tick();
  EXPECT_EQ(tick->pose_count, 0);
  EXPECT_STREQ(tick->events[0].message, "there is no agent 8");
}

TEST_F(CApi, AWorldThatFallsBehindMergesItsSteps) {
  auto options = Defaults<airlane_agent_options>();
  options.max_speed = 1;
  options.max_acceleration = 1e6;
  auto order = Defaults<airlane_order>();
  order.kind = AIRLANE_MOVE_TO;
  order.point = {5, 2, 15};
  ASSERT_THAT(airlane_add_agent(world_, 1, {5, 2, 0}, &options), Succeeds());
  ASSERT_THAT(airlane_order_agent(world_, 1, &order, nullptr), Succeeds());
  for (int i = 0; i < 100; ++i) {
    ASSERT_THAT(airlane_begin_tick(world_, 0.1), Succeeds());
  }
  EXPECT_NEAR(Tick(0).poses[0].position.z, 0.8, 1e-6);
  EXPECT_NEAR(Tick(0.1).poses[0].position.z, 1.05, 1e-6);
}

}  // namespace
}  // namespace airlane
