// Schedules, aircraft and tactics, through every kind of back end.

#include "tests/runtime/backends.h"
#include "tests/support/matchers.h"
#include "tests/support/schedules.h"

namespace airlane {
namespace {

SetBody Portcullis(const Schedule& schedule) {
  return {.name = "portcullis",
          .shape = Cuboid{{2, 12, 12}},
          .pose = {},
          .schedule = schedule};
}

TEST_P(Backends, ATrackedTimedPathHearsOfSchedules) {
  WorldLink& link = loop_.Join("w");
  PathAsk ask{
      .request = kThroughTheDoor, .agent = 1, .tracking = Tracking::kRepath};
  ask.request.departure = {0, 10};
  link.Ask(ask);
  link.Flush();
  EXPECT_LT(
      Await<PathAnswer>(link).All<PathAnswer>().at(0).path.value().times.back(),
      10);

  const SetBody slow = Portcullis({{{30, {Vec3(32)}}, {31, {{32, 50, 32}}}}});
  link.Update(SetClock{1});
  link.Update(slow);
  link.Flush();
  const EventLog<GameEvent> log = Await<PathAnswer>(link);
  EXPECT_EQ(log.All<PathBlocked>().at(0).blockage.body, "portcullis");
  const Path late = log.All<PathAnswer>().at(0).path.value();
  EXPECT_EQ(late.times.front(), 1);
  EXPECT_TRUE(Misses(slow, late.points, late.times, 0));
  EXPECT_EQ(client().ListBodies("w").value().value.at(0).schedule,
            slow.schedule);

  link.Update(Portcullis({{{0, {Vec3(32)}}}}));
  link.Flush();
  EXPECT_EQ(Await<PathAnswer>(link).All<PathAnswer>().at(0).path.value().status,
            PathStatus::kUnreachable);
  link.Update(RemoveBody{"portcullis"});
  link.Flush();
  EXPECT_EQ(Await<PathAnswer>(link).All<PathAnswer>().at(0).path.value().status,
            PathStatus::kComplete);
}

TEST_P(Backends, AnAircraftBanksAndAnotherAgentHidesFromIt) {
  WorldLink& link = loop_.Join("w");
  link.AddAgent(1, {12, 10, 10}, {.min_speed = 6, .turn_radius = 4});
  link.AddAgent(2, {28, 32, 32}, {.radius = 0});
  link.Order(2, Hide{.agents = {1}, .distance = 40});
  std::vector<AgentPose> poses;
  ASSERT_TRUE(PlayUntil([&] {
    if (!link.settled()) return false;
    for (const AgentReport& report : link.PollAgents()) {
      if (!report.poses.empty()) poses = report.poses;
    }
    link.StepAgents(0.1);
    link.Flush();
    return !poses.empty() && poses[1].state == AgentState::kArrived &&
           std::abs(poses[0].bank) > 20;
  }));
  EXPECT_GT(poses[1].position.x, 30);
}

}  // namespace
}  // namespace airlane
