// The SDK's game loop, and the calls about live worlds, on the real server.

#include "client/sdk/game_loop.h"

#include <csignal>

#include "absl/strings/str_split.h"
#include "absl/synchronization/mutex.h"
#include "engine/format/airmap.h"
#include "engine/format/file.h"
#include "tests/e2e/live_server.h"
#include "tests/runtime/backends.h"
#include "tests/support/event_log.h"
#include "tests/support/folders.h"
#include "tests/support/matchers.h"
#include "tests/support/temp_directory.h"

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

class ServerRig final : public BackendRig {
 public:
  Client& client() override { return server_.client(); }

 private:
  LiveServer server_;
};

INSTANTIATE_TEST_SUITE_P(Remote, Backends,
                         testing::Values(KindOf<ServerRig>("server")));

class Game : public testing::Test {
 protected:
  Game() { server_.Host("w", TwoRooms()); }

  Client& client() { return server_.client(); }

  LiveServer server_;
  GameLoop loop_{server_.address()};
};

TEST_F(Game, LeavingAWorldEndsItsStream) {
  Await<Connected>(loop_.Join("w"));
  EXPECT_EQ(server_.Metric("airlane_streams"), 1);
  loop_.Leave("w");
  EXPECT_TRUE(
      Eventually([&] { return server_.Metric("airlane_streams") == 0; }));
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

TEST_F(Game, AgentsCarryOnWithTheirOrdersAfterTheirServerIsKilled) {
  constexpr size_t kIdlers = 20'000;  // More than one message can restore.
  WorldLink& link = loop_.Join("w");
  for (AgentId id = 0; id < kIdlers; ++id) {
    link.AddAgent(id + 2,
                  Vec3(40, 1, 1) + Vec3(id % 20, id / 20 % 50, id / 1000));
  }
  link.AddAgent(0, {5, 5, 5}, {.max_speed = 10});
  link.Order(0, Patrol{{{5, 10, 5}, {5, 10, 25}, {25, 10, 25}}});
  link.Order(0, Patrol{});  // It is refused, so the first order stays.
  link.AddAgent(1, {9, 9, 9});
  link.RemoveAgent(1);
  std::vector<Vec3> track;
  std::vector<uint32_t> passed;
  const auto play_until = [&](size_t points) {
    while (passed.size() < points && track.size() < 200) {
      link.StepAgents(0.1);
      link.Flush();
      ASSERT_TRUE(Eventually([&] { return link.settled(); }));
      for (const AgentReport& report : link.PollAgents()) {
        for (const AgentPose& pose : report.poses) {
          if (pose.agent == 0) track.push_back(pose.position);
        }
        for (const AgentEvent& event : report.events) {
          if (event.kind == AgentEvent::Kind::kPassedPoint) {
            passed.push_back(event.index);
          }
        }
      }
    }
  };
  play_until(1);
  EXPECT_EQ(server_.Metric("airlane_agents{state=\"idle\"}"), kIdlers);
  EXPECT_EQ(server_.Metric("airlane_agent_step_duration_seconds_count"),
            track.size());
  server_.process().Signal(SIGKILL);
  server_.process().Wait();
  Await<Disconnected>(link);
  for (int tick = 0; tick < 100; ++tick) {
    link.StepAgents(0.1);
    link.Flush();
  }

  LiveServer successor({}, server_.address());
  successor.Host("w", TwoRooms());
  play_until(3);
  EXPECT_THAT(passed, ElementsAre(0, 1, 2));
  for (size_t i = 1; i < track.size(); ++i) {
    ASSERT_LE(glm::distance(track[i - 1], track[i]), 1 + 1e-9);
  }
  EXPECT_EQ(successor.Metric("airlane_agents{state=\"idle\"}"), kIdlers);
  EXPECT_EQ(successor.Metric("airlane_agents{state=\"moving\"}"), 1);
  loop_.Leave("w");
  EXPECT_TRUE(Eventually(
      [&] { return successor.Metric("airlane_agents{state=\"idle\"}") == 0; }));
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

TEST_F(Game, AnUntouchedWorldCostsKilobytes) {
  const double before = server_.process().ResidentBytes();
  for (int i = 0; i < 1000; ++i) {
    ASSERT_THAT(client().CreateWorld(std::to_string(i), "w"), IsOk());
  }
  EXPECT_LT(server_.process().ResidentBytes() - before, 1000 * 32e3);
}

// Each block of C++ in the guide must be a part of the example.
void ExpectQuotes(const std::string& guide, const std::string& example) {
  const std::string code = ReadFile(SourcePath(example)).value();
  const std::vector<std::string> parts =
      absl::StrSplit(ReadFile(SourcePath(guide)).value(), "```cpp\n");
  ASSERT_GT(parts.size(), 1);
  for (size_t i = 1; i < parts.size(); ++i) {
    EXPECT_THAT(code, HasSubstr(parts[i].substr(0, parts[i].find("```"))));
  }
}

TEST(Tutorial, ShowsCodeThatIsCompiledAndRuns) {
  ExpectQuotes("docs/tutorial.md", "client/examples/tutorial.cc");
  Level level;
  AddQuad(level, {-20, 0, -20}, {0, 0, 40}, {40, 0, 0});
  AddQuad(level, {0, 0, -20}, {0, 15, 0}, {0, 0, 40});
  const MapPtr map = Bake(level, {.voxel_size = 0.25, .radii = {0.5}}).value();
  const TempDirectory folder;
  const std::string file =
      folder.Write("level.airmap", EncodeAirmap(*map).value());
  const Outcome outcome =
      Process({BuildPath("bin/airlane-tutorial"), "embedded:" + file}).Wait();
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::EndsWith("\narrived\n"));
  EXPECT_LT(
      std::ranges::count(
          ReadFile(SourcePath("client/examples/tutorial.cc")).value(), '\n'),
      30);
}

TEST(Guide, ShowsCodeThatIsCompiledAndRuns) {
  ExpectQuotes("docs/game-loop.md", "client/examples/game_loop.cc");
  const MapPtr map = BakeIn(Vec3(100));
  LiveServer server;
  server.Host("arena", map);
  const TempDirectory folder;
  const std::string file =
      folder.Write("arena.airmap", EncodeAirmap(*map).value());
  for (const std::string& address : {server.address(), "embedded:" + file}) {
    const Outcome outcome =
        Process({BuildPath("bin/airlane-game-loop"), address, "arena"}).Wait();
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("is blocked by gate"));
    EXPECT_THAT(outcome.out, HasSubstr("all 3 bats have arrived"));
  }
}

TEST(EmbeddedAddress, ClientsShareItsRuntimeAndAreToldOfABadFile) {
  Client client("embedded:");
  ASSERT_THAT(client.UploadMap("m", EncodeAirmap(*TwoRooms()).value()), IsOk());
  ASSERT_THAT(client.CreateWorld("w", "m"), IsOk());
  GameLoop loop("embedded:");
  Await<Connected>(loop.Join("w"));
  EXPECT_THAT(Client("embedded:nowhere.airmap").CreateWorld("w", "nowhere"),
              Fails(StatusCode::kNotFound, "nowhere.airmap"));
}

}  // namespace
}  // namespace airlane
