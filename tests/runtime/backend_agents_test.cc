// Agents through a WorldLink, on every kind of back end.

#include "engine/agents/crowd.h"
#include "tests/runtime/backends.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

constexpr double kStep = 1.0 / 30;

TEST_P(Backends, AgentsTakeTheSameStepsAsInTheEngine) {
  World world(TwoRooms());
  Crowd crowd;
  WorldLink& link = loop_.Join("w");
  for (AgentId agent = 0; agent < 12; ++agent) {
    const Vec3 start(agent % 2 == 0 ? 24 : 40, 26 + agent, 32);
    const MoveTo order{Vec3(64) - start};
    const AgentOptions options{.max_speed = 10 + agent,
                               .priority = agent == 3 ? 1 : 0};
    link.AddAgent(agent, start, options);
    link.Order(agent, order);
    ASSERT_THAT(crowd.Apply(*world.snapshot(), AddAgent{agent, start, options}),
                IsOk());
    ASSERT_THAT(crowd.Apply(*world.snapshot(), OrderAgent{agent, order}),
                IsOk());
  }
  // The game never waits, not even for the connection.
  std::vector<AgentReport> expected;
  for (int tick = 0; tick < 150; ++tick) {
    const std::vector<Edit> edits = {
        AddObstacle{"ball", Sphere{2}, {{27, 32, 20 + 0.2 * tick}}}};
    link.Update(edits[0]);
    link.StepAgents(kStep);
    link.Flush();
    world.Apply(edits).value();
    expected.push_back(crowd.Step(*world.snapshot(), kStep).value());
  }
  ASSERT_TRUE(PlayUntil([&] { return link.settled(); }));
  const std::vector<AgentReport> reports = link.PollAgents();
  ASSERT_EQ(reports.size(), expected.size());
  for (size_t tick = 0; tick < reports.size(); ++tick) {
    EXPECT_EQ(reports[tick].tick, tick + 1);
    EXPECT_EQ(reports[tick].events.size(), expected[tick].events.size());
    for (size_t i = 0; i < crowd.size(); ++i) {
      const AgentPose& pose = reports[tick].poses.at(i);
      const AgentPose& twin = expected[tick].poses[i];
      ASSERT_EQ(std::tie(pose.agent, pose.position, pose.velocity, pose.state),
                std::tie(twin.agent, twin.position, twin.velocity, twin.state));
      ASSERT_LT(glm::distance(pose.facing, twin.facing), 1e-6);
    }
  }
  EXPECT_THAT(
      reports.back().poses,
      testing::Each(testing::Field(&AgentPose::state, AgentState::kArrived)));
}

TEST_P(Backends, AGameHearsOfWrongCommandsButNotOfWhatItHasOvertaken) {
  WorldLink& link = loop_.Join("w");
  for (AgentId agent = 1; agent <= 4; ++agent) {
    link.AddAgent(agent, Vec3(agent, 1, 1) * 5.0);
    link.Order(agent, MoveTo{Vec3(agent, 1, 1) * 5.0});
  }
  link.Order(9, Stop());
  link.Order(3, Patrol{std::vector<Vec3>(1'000'000, Vec3(1))});
  link.StepAgents(kStep);
  link.Flush();
  ASSERT_TRUE(PlayUntil([&] { return link.settled(); }));
  link.RemoveAgent(1);
  link.Order(2, Stop());
  link.Order(4, MoveTo{Vec3(20, 5, 5)});  // The same order again.
  std::vector<std::pair<AgentId, AgentEvent::Kind>> events;
  const std::vector<AgentReport> reports = link.PollAgents();
  for (const AgentReport& report : reports) {
    for (const AgentEvent& event : report.events) {
      events.emplace_back(event.agent, event.kind);
    }
  }
  EXPECT_THAT(events, testing::UnorderedElementsAre(
                          testing::Pair(9, AgentEvent::Kind::kRefused),
                          testing::Pair(3, AgentEvent::Kind::kRefused),
                          testing::Pair(3, AgentEvent::Kind::kArrived),
                          testing::Pair(4, AgentEvent::Kind::kArrived)));
  EXPECT_EQ(reports.back().poses.size(), 3);

  link.StepAgents(-1);
  link.Flush();
  EXPECT_THAT(Await<TickDone>(link).All<TickDone>().at(0).status,
              IsInvalid("seconds"));
}

TEST_P(Backends, ARefusedOrderHidesNoEventOfTheOrderThatStands) {
  WorldLink& link = loop_.Join("w");
  std::vector<std::pair<AgentId, AgentEvent::Kind>> events;
  const auto poll = [&] {
    for (const AgentReport& report : link.PollAgents()) {
      for (const AgentEvent& event : report.events) {
        events.emplace_back(event.agent, event.kind);
      }
    }
  };
  for (AgentId agent = 1; agent <= 2; ++agent) {
    link.AddAgent(agent, Vec3(agent, 1, 1) * 5.0);
    link.Order(agent, MoveTo{Vec3(agent, 1, 1) * 5.0});
  }
  link.StepAgents(kStep);
  link.Flush();
  ASSERT_TRUE(PlayUntil([&] { return link.settled(); }));
  link.Order(1, Patrol());
  link.Order(2, Stop());
  poll();
  EXPECT_THAT(events, testing::IsEmpty());

  link.Flush();
  ASSERT_TRUE(PlayUntil([&] { return link.settled(); }));
  poll();
  EXPECT_THAT(events, testing::ElementsAre(
                          testing::Pair(1, AgentEvent::Kind::kArrived),
                          testing::Pair(1, AgentEvent::Kind::kRefused)));
}

TEST_P(Backends, DebugGeometryShowsObstaclesAndPaths) {
  const NodeQuery near_ball{.within = Aabb{Vec3(6.5), Vec3(13.5)}};
  EXPECT_THAT(client().ListNodes("w", near_ball).value(), testing::IsEmpty());
  client().Apply("w", AddObstacle{"ball", Sphere{2}, {Vec3(10)}}).value();
  Aabb blocked;
  const std::vector<DebugNode> nodes =
      client().ListNodes("w", near_ball).value();
  for (const DebugNode& node : nodes) blocked.Include(node.box);
  EXPECT_TRUE(blocked.Contains(Vec3(8)) && blocked.Contains(Vec3(12)));
  EXPECT_LE(MaxComponent(blocked.size()), 8);
  EXPECT_EQ(client().ListNodes("w", {.finest_level = 99}).value().size(), 1);
  EXPECT_EQ(client().ListNodes("w", {.free = true, .most = 3}).value().size(),
            3);
  EXPECT_THAT(client().ListNodes("w", {.layer = 9}).status(),
              IsInvalid("layer 9"));

  WorldLink& link = loop_.Join("w");
  link.AddAgent(5, Vec3(20, 5, 5));
  link.Order(5, MoveTo{Vec3(20, 15, 5)});
  link.StepAgents(kStep);
  link.Flush();
  ASSERT_TRUE(PlayUntil([&] { return link.settled(); }));
  const AgentPath path = client().ListAgentPaths("w").value().at(0);
  EXPECT_EQ(path.agent, 5);
  ASSERT_EQ(path.points.size(), 2);
  EXPECT_LT(glm::distance(path.points[0], Vec3(20, 5, 5)), 0.5);
  EXPECT_EQ(path.points[1], Vec3(20, 15, 5));
}

}  // namespace
}  // namespace airlane
