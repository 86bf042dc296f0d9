// Crowds that want the same room at the same time.

#include "engine/bake/bake.h"
#include "gmock/gmock.h"
#include "tests/support/crowds.h"
#include "tests/support/oracle.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

const AgentOptions kDrone{
    .radius = 0.3, .max_speed = 6, .max_acceleration = 20};

// Two halls, 5 m high, on either side of a wall that has an opening at z = 0.
MapPtr Halls(double thickness, double width, double height) {
  const double x = thickness / 2;
  Level level;
  level.solids = {BoxBetween({-x, 0, -6}, {x, 5, -width / 2}),
                  BoxBetween({-x, 0, width / 2}, {x, 5, 6}),
                  BoxBetween({-x, height, -6}, {x, 5, 6})};
  return Bake(std::move(level),
              {.voxel_size = 0.125,
               .radii = {0.3},
               .bounds = Aabb{{-x - 12, 0, -6}, {x + 12, 5, 6}}})
      .value();
}

// Each agent of two formations flies to the place opposite its own.
void AddBothWays(CrowdRun& run, int count, double from) {
  for (int i = 0; i < count; ++i) {
    const Vec3 cell(glm::ivec3(i / 20, i / 10 % 2, i / 2 % 5));
    const Vec3 start = Vec3(from + 4, 1, -2) + cell;
    const Vec3 side(i % 2 == 0 ? 1 : -1, 1, 1);
    run.Add(start * side, kDrone,
            MoveTo{(start + Vec3(3, 0, 0)) * side * Vec3(-1, 1, 1)});
  }
}

void ExpectSafe(const CrowdRun& run, const World& world) {
  EXPECT_TRUE(run.KeptLimitsAndApart());
  const Oracle oracle(*world.snapshot());
  for (AgentId agent = 0; agent < run.size(); ++agent) {
    ASSERT_TRUE(oracle.IsFlyable(run.track(agent), *kDrone.radius)) << agent;
  }
}

class Jams : public testing::TestWithParam<uint32_t> {};

TEST_P(Jams, SixtyCrossADoorwayBothWaysWithinTwentySeconds) {
  World world(Halls(0.3, 1.2, 2.2));
  CrowdRun run(world, GetParam());
  AddBothWays(run, 60, 0);
  const double seconds = run.RunUntilAllArrive(60);
  RecordProperty("seconds", std::to_string(seconds));
  EXPECT_LE(seconds, 20);
  ExpectSafe(run, world);
}

TEST_P(Jams, TwoCrowdsTakeTurnsThroughATunnelOneAgentWide) {
  World world(Halls(10, 1, 1));
  CrowdRun run(world, GetParam());
  AddBothWays(run, 40, 5);
  const double seconds = run.RunUntilAllArrive(120);
  RecordProperty("seconds", std::to_string(seconds));
  EXPECT_LE(seconds, 60);
  ExpectSafe(run, world);
}

INSTANTIATE_TEST_SUITE_P(Delay, Jams, testing::Values(0, 3),
                         testing::PrintToStringParamName());

// Two halls, joined by a tunnel one agent wide that turns left and then right.
MapPtr BentTunnel() {
  Level level;
  level.solids = {
      BoxBetween({0, 0, -4}, {10, 1, 8}), BoxBetween({0, 2, -4}, {10, 5, 8}),
      BoxBetween({0, 1, -4}, {10, 2, 0}), BoxBetween({0, 1, 6}, {10, 2, 8}),
      BoxBetween({0, 1, 1}, {4, 2, 6}),   BoxBetween({5, 1, 0}, {10, 2, 5})};
  return Bake(std::move(level), {.voxel_size = 0.125,
                                 .radii = {0.3},
                                 .bounds = Aabb{{-10, 0, -4}, {20, 5, 8}}})
      .value();
}

TEST(Jams, ACrowdBacksOutOfATunnelRoundItsBends) {
  World world(BentTunnel());
  CrowdRun run(world);
  for (int i = 0; i < 20; ++i) {
    const Vec3 west = Vec3(-7, 1, -1) + Vec3(glm::ivec3(0, i / 5, i % 5));
    const Vec3 east = west + Vec3(22, 0, 4);
    run.Add(west, kDrone, MoveTo{east});
    run.Add(east, kDrone, MoveTo{west});
  }
  EXPECT_LT(run.RunUntilAllArrive(60), 60);
  ExpectSafe(run, world);
}

TEST(Jams, AgentsWhoseGoalsAreInTheWrongOrderInATunnelComeToRest) {
  World world(Halls(10, 1, 1));
  CrowdRun run(world);
  for (int i = 0; i < 3; ++i) {
    run.Add({-7 - 2 * i, 0.5, 0}, kDrone, MoveTo{{i, 0.5, 0}});
  }
  run.RunFor(25);
  EXPECT_EQ(run.CountIn(AgentState::kArrived), 3);
  for (AgentId agent = 0; agent < 3; ++agent) {
    EXPECT_LT(LengthOf(std::span(run.track(agent)).last(90)), 0.01) << agent;
  }
}

TEST(Jams, AnAgentThatHoversIsNotPushedByOneOfLowerPriority) {
  World world(Halls(4, 1, 1));
  CrowdRun run(world);
  AgentOptions guard = kDrone;
  guard.priority = 1;
  run.Add({0, 0.5, 0}, guard);
  run.Add({-6, 0.5, 0}, kDrone, MoveTo{{8, 2, 3}});
  run.RunFor(8);
  EXPECT_EQ(run.position(0), Vec3(0, 0.5, 0));
}

TEST(Jams, TheHigherPriorityGoesFirstThroughATunnel) {
  for (const AgentId first : {0U, 1U}) {
    World world(Halls(10, 1, 1));
    CrowdRun run(world);
    for (const double side : {1, -1}) {
      AgentOptions options = kDrone;
      options.priority = run.size() == first ? 1 : 0;
      run.Add({7 * side, 0.5, 0}, options, MoveTo{{-9 * side, 2, 3}});
    }
    run.RunUntil([&] { return run.CountIn(AgentState::kArrived) > 0; }, 20);
    EXPECT_EQ(run.pose(first).state, AgentState::kArrived);
    EXPECT_EQ(run.CountIn(AgentState::kArrived), 1);
    EXPECT_LT(run.RunUntilAllArrive(20), 20);
  }
}

TEST(Jams, AnAgentThatHoversInATunnelMakesWayAndComesBack) {
  World world(Halls(4, 1, 1));
  CrowdRun run(world);
  const Vec3 post(0, 0.5, 0);
  run.Add(post, kDrone, MoveTo{post});
  run.Add({-6, 0.5, 0}, kDrone, MoveTo{{8, 2, 3}});
  run.RunFor(12);
  EXPECT_EQ(run.CountIn(AgentState::kArrived), 2);
  EXPECT_LT(glm::distance(run.position(0), post), 0.3);
}

TEST(Jams, AgentsWithOneGoalSettleRoundItAndStop) {
  World world(Halls(0.3, 1.2, 2.2));
  CrowdRun run(world);
  const Vec3 goal(-6, 2.5, 0);
  for (int i = 0; i < 80; ++i) {
    run.Add(Vec3(3, 1, -2) + Vec3(glm::ivec3(i / 10, i / 5 % 2, i % 5)), kDrone,
            MoveTo{goal});
  }
  EXPECT_LT(run.RunUntilAllArrive(30), 30);
  run.RunFor(5);
  for (AgentId agent = 0; agent < run.size(); ++agent) {
    EXPECT_LT(glm::distance(run.position(agent), goal), 4) << agent;
    EXPECT_LT(glm::length(run.pose(agent).velocity), 0.01) << agent;
  }
  ExpectSafe(run, world);
}

TEST(Jams, AgentsFromOneSpawnPointPart) {
  for (const size_t count : {2U, 10U, 500U}) {
    World world(Halls(0.3, 1.2, 2.2));
    CrowdRun run(world);
    while (run.size() < count) run.Add({6, 2.5, 0}, kDrone);
    run.RunFor(6);
    for (AgentId a = 0; a < count; ++a) {
      for (AgentId b = 0; b < a; ++b) {
        ASSERT_GE(glm::distance(run.position(a), run.position(b)), 0.6)
            << count;
      }
    }
    if (count < Claims::kPile) ExpectSafe(run, world);
  }
}

TEST(Jams, AgentsAvoidOnlyTheGroupsThatTheyAreToldTo) {
  World world(Halls(10, 1, 1));
  CrowdRun run(world);
  AgentOptions ghost = kDrone;
  ghost.groups = 2;
  ghost.avoids = 1;
  for (const double side : {1, -1}) {
    run.Add({4 * side, 0.5, 0}, ghost, MoveTo{{-4 * side, 0.5, 0}});
  }
  EXPECT_LT(run.RunUntilAllArrive(10), 2);
}

}  // namespace
}  // namespace airlane
