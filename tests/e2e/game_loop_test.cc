// The SDK's game loop, and the calls about live worlds, on the real server.

#include "client/sdk/game_loop.h"

#include <csignal>
#include <future>

#include "absl/strings/str_split.h"
#include "absl/synchronization/mutex.h"
#include "engine/format/file.h"
#include "tests/e2e/live_server.h"
#include "tests/support/event_log.h"
#include "tests/support/folders.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

using absl::StatusCode;
using testing::ElementsAre;
using testing::HasSubstr;

const PathRequest kAcrossTheRoom{{5, 5, 5}, {5, 60, 5}};

// Polls a link until `count` events of one kind have come.
template <typename Kind>
EventLog<GameEvent> Await(WorldLink& link, size_t count = 1) {
  EventLog<GameEvent> log;
  EXPECT_TRUE(Eventually([&] {
    log.Append(link.Poll());
    return log.All<Kind>().size() >= count;
  }));
  return log;
}

class Game : public testing::Test {
 protected:
  Game() { server_.Host("w", TwoRooms()); }

  Client& client() { return server_.client(); }

  LiveServer server_;
  GameLoop loop_{server_.address()};
};

TEST_F(Game, AnAgentBehindADoorGetsItsPathWhenThatOpens) {
  WorldLink& link = loop_.Join("w");
  link.Update(Door());
  link.Ask(
      {.request = kThroughTheDoor, .agent = 1, .tracking = Tracking::kRepath});
  loop_.Flush();
  EXPECT_THAT(Await<PathAnswer>(link).Answers(), ElementsAre("1:unreachable"));
  ASSERT_THAT(client().Apply("w", RemoveObstacle{"door"}), IsOk());
  const EventLog<GameEvent> log = Await<PathAnswer>(link);
  EXPECT_EQ(log.All<PathOpened>().at(0).agent, 1);
  EXPECT_THAT(log.Answers(), ElementsAre("1+:complete"));
}

TEST_F(Game, AStreamThatFallsBehindSkipsStalePoses) {
  constexpr size_t kTicks = 200;
  server_.Host("vast", BakeIn(Vec3(600)));
  WorldLink& link = loop_.Join("vast");
  link.Update(AddObstacle{"moon", Sphere{200}, {Vec3(300)}});
  for (size_t tick = 1; tick <= kTicks; ++tick) {
    link.Update(MoveObstacle{"moon", {200 + tick, 300, 300}});
    loop_.Flush();
  }
  const std::vector<TickDone> ticks =
      Await<TickDone>(link, kTicks).All<TickDone>();
  size_t rebuilds = 0;
  for (size_t i = 0; i < ticks.size(); ++i) {
    EXPECT_TRUE(ticks[i].applied);
    EXPECT_EQ(ticks[i].revision.number, i + 1);
    rebuilds += ticks[i].rebuilt_chunks > 0 ? 1U : 0U;
  }
  EXPECT_LT(rebuilds, kTicks / 2);
  EXPECT_EQ(client().ListObstacles("vast").value().value.at(0).pose.position.x,
            200 + kTicks);
}

TEST_F(Game, PlaysSeveralWorldsAtOnce) {
  ASSERT_THAT(client().CloneWorld("shut", "w"), IsOk());
  WorldLink& open = loop_.Join("w");
  WorldLink& shut = loop_.Join("shut");
  shut.Update(Door());
  shut.Ask({.request = kThroughTheDoor});
  open.Ask({.request = kThroughTheDoor});
  open.Cancel(open.Ask({.request = kThroughTheDoor}));
  loop_.Flush();
  EXPECT_THAT(Await<PathAnswer>(open, 2).Answers(),
              testing::UnorderedElementsAre("1:complete", "2:CANCELLED"));
  const EventLog<GameEvent> log = Await<PathAnswer>(shut);
  EXPECT_THAT(log.Answers(), ElementsAre("1:unreachable"));
  EXPECT_GT(log.All<TickDone>().at(0).rebuilt_chunks, 0);
  EXPECT_TRUE(shut.settled());

  shut.Update(RemoveObstacle{"\xff"});
  shut.Flush();
  EXPECT_THAT(Await<TickDone>(shut).All<TickDone>().at(0).status,
              IsInvalid("obstacle name"));
  EXPECT_THAT(Await<Disconnected>(loop_.Join("nowhere"))
                  .All<Disconnected>()
                  .at(0)
                  .status,
              Fails(StatusCode::kNotFound, "nowhere"));
  loop_.Leave("shut");
  EXPECT_TRUE(
      Eventually([&] { return server_.Metric("airlane_streams") == 1; }));
}

TEST_F(Game, AWrongUpdateIsLeftOutUnlessTheLinkAsksForAllOrNothing) {
  WorldLink& link = loop_.Join("w");
  const auto play = [&](const Edit& good) {
    link.Update(good);
    link.Update(MoveObstacle{"smoke"});
    link.Ask({.request = kThroughTheDoor});
    link.Flush();
    return Await<PathAnswer>(link);
  };
  const EventLog<GameEvent> log = play(Door());
  EXPECT_THAT(log.Answers(), ElementsAre("1:unreachable"));
  EXPECT_THAT(log.All<TickDone>().at(0).refused,
              ElementsAre(testing::FieldsAre(
                  1, Fails(StatusCode::kNotFound, "smoke"))));
  link.set_all_or_nothing(true);
  link.Flush();
  EXPECT_THAT(play(RemoveObstacle{"door"}).Answers(), ElementsAre("2:ABORTED"));
  EXPECT_EQ(client().GetWorld("w").value().obstacle_count, 1);
}

TEST_F(Game, EveryOneOfACrowdThatOneObstacleBlocksGetsItsRepath) {
  constexpr size_t kAgents = 20'000;
  constexpr size_t kEachTick = 4000;
  WorldLink& link = loop_.Join("w");
  for (AgentId agent = 0; agent < kAgents;) {
    for (size_t i = 0; i < kEachTick; ++i) {
      link.Ask({0, kAcrossTheRoom, agent++, 0, Tracking::kRepath});
    }
    link.Flush();
    Await<PathAnswer>(link, kEachTick);
  }
  link.Update(AddObstacle{"ball", Sphere{2}, {{5, 40, 5}}});
  link.Flush();
  EXPECT_THAT(Await<PathAnswer>(link, kAgents).Answers(),
              testing::Each(testing::EndsWith("+:complete")));
  EXPECT_EQ(server_.Metric("airlane_tracked_paths"), kAgents);
}

TEST(Sdk, KeepsAbseilFromEndingTheGameOverLockOrder) {
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kAbort);
  const GameLoop loop;
  absl::Mutex first;
  absl::Mutex second;
  testing::internal::CaptureStderr();
  for (const auto& [outer, inner] :
       {std::pair(&first, &second), {&second, &first}}) {
    const absl::MutexLock outer_lock(outer);
    const absl::MutexLock inner_lock(inner);
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST_F(Game, CarriesOnAfterItsServerIsKilled) {
  WorldLink& link = loop_.Join("w");
  link.Ask({0, kAcrossTheRoom, 7, 0, Tracking::kRepath});
  link.Flush();
  Await<PathAnswer>(link);
  server_.process().Signal(SIGKILL);
  server_.process().Wait();
  Await<Disconnected>(link);
  link.Report(7, {5, 20, 5});
  link.Update(Door());
  link.Ask({.request = kThroughTheDoor});
  link.Flush();

  LiveServer successor({}, server_.address());
  successor.Host("w", TwoRooms());
  const EventLog<GameEvent> resumed = Await<PathAnswer>(link);
  EXPECT_TRUE(resumed.All<Connected>().at(0).replaced);
  EXPECT_THAT(resumed.Answers(), ElementsAre("2:unreachable"));
  EXPECT_EQ(successor.Metric("airlane_tracked_paths"), 1);

  ASSERT_THAT(successor.client().Apply(
                  "w", AddObstacle{"ball", Sphere{2}, {{5, 40, 5}}}),
              IsOk());
  const EventLog<GameEvent> told = Await<PathAnswer>(link);
  EXPECT_EQ(told.All<PathBlocked>().at(0).blockage.obstacle, "ball");
  ASSERT_THAT(told.Answers(), ElementsAre("1+:complete"));
  EXPECT_EQ(told.All<PathAnswer>()[0].path->points.front(), Vec3(5, 20, 5));
  EXPECT_EQ(successor.Metric("airlane_blocked_paths_total"), 1);
}

TEST_F(Game, AWorldOutlivesItsLeaseOnlyWhileItIsPlayed) {
  ASSERT_THAT(
      client().CloneWorld("played", "w", true, std::chrono::milliseconds(1500)),
      IsOk());
  ASSERT_THAT(
      client().CloneWorld("crashed", "w", true, std::chrono::seconds(2)),
      IsOk());
  WorldLink& link = loop_.Join("played");
  ASSERT_TRUE(Eventually([&] {
    link.Flush();
    return !client().GetWorld("crashed").ok();
  }));
  EXPECT_THAT(client().GetWorld("played"), IsOk());
  EXPECT_THAT(Await<Disconnected>(link).All<Disconnected>().at(0).status,
              Fails(StatusCode::kNotFound, "played"));
  EXPECT_TRUE(Eventually(
      [&] { return server_.Metric("airlane_lapsed_leases_total") == 2; }));
}

TEST_F(Game, ALeaseStartsAgainAfterItsServerHasStoodStill) {
  ASSERT_THAT(client().CloneWorld("played", "w", true, std::chrono::seconds(1)),
              IsOk());
  server_.process().Signal(SIGSTOP);
  std::this_thread::sleep_for(
      std::chrono::milliseconds(2500));  // The fault itself.
  const auto resumed = std::chrono::steady_clock::now();
  server_.process().Signal(SIGCONT);
  ASSERT_TRUE(Eventually([&] { return !client().GetWorld("played").ok(); }));
  EXPECT_GE(std::chrono::steady_clock::now() - resumed,
            std::chrono::seconds(1));
}

TEST_F(Game, EverythingInAWorldComesBackAsItWasSent) {
  const std::vector<Vec3> corners = {
      {0, 0, 0}, {3, 0, 0}, {0, 3, 0}, {0, 0, 3}};
  const Pose pose{{9, 9, 9}, {0.1, 0.2, 0.3, 0.4}};
  const RegisterShape shape{"sail", Mesh{corners, {{0, 1, 2}, {3, 2, 1}}}};
  const SetBody body{"bat", Capsule{1, 2}, pose, {1, 2, 3}, {"npc"}};
  AddObstacle rock{"rock", Hull{corners}, pose, {"a", "b"}, false, {}, 2};
  const AddObstacle sail{"sail", ShapeName{"sail"}, pose};
  const std::vector<Edit> batch = {
      shape,
      body,
      rock,
      sail,
      MoveObstacle{"rock", {10, 9, 9}},
      ChangeObstacle{.name = "rock", .tags = Tags()}};
  EXPECT_FALSE(client().ApplyBatch("w", batch, 42).value().value.repeated);
  EXPECT_TRUE(client().ApplyBatch("w", batch, 42).value().value.repeated);

  rock.baked_pose = pose;
  rock.pose.position.x = 10;
  rock.tags = {};
  EXPECT_THAT(client().ListObstacles("w").value().value,
              ElementsAre(rock, sail));
  EXPECT_THAT(client().ListBodies("w").value().value, ElementsAre(body));
  EXPECT_THAT(client().ListShapes("w").value().value, ElementsAre(shape));

  // Another client's batch may have the same id.
  EXPECT_EQ(client()
                .ApplyBatch("w", std::vector<Edit>{RemoveBody{"bat"}}, 42)
                .value()
                .revision.number,
            2);
  EXPECT_EQ(
      server_.Metric("airlane_obstacle_updates_total{operation=\"set_body\"}"),
      1);
}

TEST_F(Game, ACallCanWaitForARevisionAndCheckARoute) {
  const Route route{
      client().FindPath("w", kThroughTheDoor).value().value.points};
  const Route ghost{route.points, {}, {{"door"}}};
  auto waiting = std::async([&] {
    return client().CheckPaths("w", std::vector{route, ghost}, {0, 1});
  });
  const Revision shut = client().Apply("w", Door()).value().revision;
  const auto verdicts = waiting.get().value().value;
  EXPECT_EQ(verdicts.at(0).value_or(Blockage()).obstacle, "door");
  EXPECT_EQ(verdicts.at(1), std::nullopt);
  EXPECT_THAT(client().CheckPaths("w", std::vector{route, Route()}),
              IsInvalid("route 1"));
  EXPECT_THAT(client().FindPath("w", kThroughTheDoor, {shut.epoch + 1, 0}),
              Fails(StatusCode::kFailedPrecondition, "epoch"));
}

TEST_F(Game, AnUntouchedWorldCostsKilobytes) {
  const double before = server_.process().ResidentBytes();
  for (int i = 0; i < 1000; ++i) {
    ASSERT_THAT(client().CreateWorld(std::to_string(i), "w"), IsOk());
  }
  EXPECT_LT(server_.process().ResidentBytes() - before, 1000 * 32e3);
}

TEST(Guide, ShowsCodeThatIsCompiledAndRuns) {
  const std::string example =
      ReadFile(SourcePath("client/examples/game_loop.cc")).value();
  const std::vector<std::string> parts = absl::StrSplit(
      ReadFile(SourcePath("docs/game-loop.md")).value(), "```cpp\n");
  ASSERT_GT(parts.size(), 3);
  for (size_t i = 1; i < parts.size(); ++i) {
    EXPECT_THAT(example, HasSubstr(parts[i].substr(0, parts[i].find("```"))));
  }

  LiveServer server;
  server.Host("arena", BakeIn(Vec3(100)));
  const Outcome outcome =
      Process({BuildPath("bin/airlane-game-loop"), server.address(), "arena"})
          .Wait();
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("is blocked by gate"));
  EXPECT_THAT(outcome.out, HasSubstr("all 3 bats have arrived"));
}

}  // namespace
}  // namespace airlane
