// Replicas behind a real HAProxy: as we ship it, and as a plain TCP balancer.

#include <atomic>
#include <csignal>
#include <future>
#include <thread>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "client/sdk/game_loop.h"
#include "engine/format/airmap.h"
#include "server/process/listen_address.h"
#include "tests/e2e/replicas.h"
#include "tests/support/event_log.h"
#include "tests/support/folders.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

using absl::StatusCode;
using std::chrono::milliseconds;

// Games on several worlds: some on tick streams, with a swarm, and some with
// blocking calls. Each moves an obstacle to x = n in its nth update.
class Proxied : public Replicas {
 protected:
  static constexpr size_t kGames = 6;
  static constexpr AgentId kAgents = 20;

  Proxied() {
    Client client(address_);
    EXPECT_TRUE(Eventually([&] { return client.GetWorld("w").ok(); }))
        << proxy_.ErrorsSoFar();
    for (size_t i = 0; i < kGames; ++i) {
      client.CreateWorld(WorldOf(i), "w").value();
      games_.emplace_back([this, i](const std::stop_token& stop) {
        i < 4 ? PlayTicks(i, stop) : PlayCalls(i, stop);
      });
    }
  }

  static std::string WorldOf(size_t game) {
    return absl::StrCat("match-", game);
  }
  static Edit UpdateNumber(uint64_t n) {
    return AddObstacle{"ship", Sphere{1}, {Vec3(n, 50, 50)}};
  }

  void PlayCalls(size_t game, const std::stop_token& stop) {
    Client client(address_, {.retry_time = std::chrono::seconds(30)});
    while (!stop.stop_requested()) {
      const auto update = client.ApplyBatch(
          WorldOf(game), std::array{UpdateNumber(updates_[game] + 1)});
      ASSERT_THAT(update, IsOk());
      ASSERT_EQ(update->revision.number, ++updates_[game]);
      std::promise<Client::PathsReply> answer;
      client.FindPathsAsync(WorldOf(game), std::array{kThroughTheDoor},
                            [&](Client::PathsReply reply) {
                              answer.set_value(std::move(reply));
                            });
      const Client::PathsReply paths = answer.get_future().get();
      ASSERT_THAT(paths, IsOk());
      ASSERT_EQ(paths->revision, update->revision);
      std::this_thread::sleep_for(milliseconds(20));
    }
  }

  void PlayTicks(size_t game, const std::stop_token& stop) {
    GameLoop loop(address_);
    WorldLink& link = loop.Join(WorldOf(game));
    while (!stop.stop_requested()) {
      link.Update(UpdateNumber(updates_[game] + 1));
      for (AgentId agent = 0; agent < kAgents; ++agent) {
        link.Ask({.request = kThroughTheDoor,
                  .agent = agent,
                  .tracking = Tracking::kRepath});
      }
      link.Flush();
      ASSERT_TRUE(Eventually([&] { return link.settled(); }));
      AgentId answers = 0;
      for (const GameEvent& event : link.Poll()) {
        if (const auto* done = std::get_if<TickDone>(&event)) {
          ASSERT_TRUE(done->applied ||
                      (redis_is_away_ && absl::IsUnavailable(done->status)))
              << done->status;
          // A refused one may have reached Redis just before it died.
          if (done->applied && !redis_is_away_) {
            ASSERT_EQ(done->revision.number, updates_[game] + 1);
          }
          if (done->applied) ++updates_[game];
        } else if (const auto* answer = std::get_if<PathAnswer>(&event)) {
          ASSERT_THAT(answer->path, IsOk());
          ASSERT_EQ(answer->path->status, PathStatus::kComplete);
          ASSERT_GE(answer->revision.number, updates_[game]);
          ++answers;
        }
      }
      ASSERT_EQ(answers, kAgents);
      std::this_thread::sleep_for(milliseconds(20));
    }
  }

  [[nodiscard]] bool AllPlayOn() {
    const std::vector<uint64_t> before(updates_.begin(), updates_.end());
    return Eventually([&] {
             return HasFailure() ||
                    std::equal(before.begin(), before.end(), updates_.begin(),
                               [](uint64_t then, uint64_t now) {
                                 return now >= then + 10;
                               });
           }) &&
           !HasFailure();
  }

  [[nodiscard]] bool ProxyHasTakenBack(size_t i) {
    Client client(address_);
    return Eventually([&] {
      // A world that it does not know may be hashed to either.
      client.GetWorld(absl::StrCat("probe-", random_())).IgnoreError();
      return server(i).Metric(
                 R"(airlane_request_duration_seconds_count{code="NOT_FOUND",method="GetWorld"})") >
             0;
    });
  }

  void ExpectNothingLost() {
    games_.clear();
    // The proxy passes on that they have left.
    EXPECT_TRUE(Eventually([&] {
      return a().Metric("airlane_streams") + b().Metric("airlane_streams") == 0;
    }));
    for (size_t i = 0; i < kGames; ++i) {
      const auto ship =
          Client(address_).ListObstacles(WorldOf(i)).value().value.at(0);
      EXPECT_EQ(ship.pose.position.x, updates_[i]);
    }
  }

  const std::string address_ = "127.0.0.1:" + FreePort();
  Process proxy_{
      {"env", "AIRLANE_PROXY=" + address_, "AIRLANE_A=127.0.0.1:" + ports_[0],
       "AIRLANE_B=127.0.0.1:" + ports_[1],
       "AIRLANE_A_METRICS_PORT=" + metrics_ports_[0],
       "AIRLANE_B_METRICS_PORT=" + metrics_ports_[1], Tool("haproxy"), "-db",
       "-f", SourcePath("deploy/haproxy.cfg")}};
  std::mt19937 random_;
  std::atomic<bool> redis_is_away_ = false;
  std::array<std::atomic<uint64_t>, kGames> updates_{};
  std::vector<std::jthread> games_;
};

TEST_F(Proxied, GamesOutliveEitherReplicaAndRedis) {
  ASSERT_TRUE(AllPlayOn());
  for (size_t i = 0; i < 2; ++i) {
    EXPECT_GT(server(i).Metric("airlane_streams"), 0);
  }
  for (const size_t i : {0, 1, 0}) {
    servers_[i].reset();
    ASSERT_TRUE(AllPlayOn());
    Start(i);
    ASSERT_TRUE(ProxyHasTakenBack(i));
    ASSERT_TRUE(AllPlayOn());
  }
  redis_is_away_ = true;
  redis_.Kill();
  ASSERT_TRUE(BothSeeRedis(false));
  redis_.Start();
  ASSERT_TRUE(AllPlayOn());
  ExpectNothingLost();
}

TEST_F(Proxied, GamesLeaveAReplicaThatHangs) {
  ASSERT_TRUE(AllPlayOn());
  b().process().Signal(SIGSTOP);
  ASSERT_TRUE(AllPlayOn());
  // It may now act on old messages, but those have been applied elsewhere.
  b().process().Signal(SIGCONT);
  ASSERT_TRUE(ProxyHasTakenBack(1));
  ASSERT_TRUE(AllPlayOn());
  ExpectNothingLost();
}

TEST_F(Proxied, AReplicaThatIsStoppingKeepsItsStreamsButGetsNoMore) {
  games_.clear();
  servers_[1].reset();
  Start(1, "60");
  ASSERT_TRUE(ProxyHasTakenBack(1));
  GameLoop loop(address_);
  for (size_t i = 0; i < kGames; ++i) loop.Join(WorldOf(i));
  ASSERT_TRUE(Eventually([&] {
    return a().Metric("airlane_streams") + b().Metric("airlane_streams") ==
           kGames;
  }));
  const double streams = b().Metric("airlane_streams");
  ASSERT_GT(streams, 0);
  b().process().Signal(SIGTERM);
  ASSERT_TRUE(Eventually([&] {
    return absl::StrContains(proxy_.ErrorsSoFar(), "replicas/b is stopping");
  })) << proxy_.ErrorsSoFar();
  GameLoop later(address_);
  for (size_t i = 0; i < kGames; ++i) later.Join(WorldOf(i));
  EXPECT_TRUE(Eventually(
      [&] { return a().Metric("airlane_streams") == 2 * kGames - streams; }));
  EXPECT_EQ(b().Metric("airlane_streams"), streams);
}

TEST_F(Proxied, ARollingStopFailsNoRequest) {
  for (const size_t i : {0, 1}) {
    ASSERT_TRUE(AllPlayOn());
    server(i).process().Signal(SIGTERM);
    EXPECT_EQ(server(i).process().Wait().exit_code, 0);
    Start(i);
    ASSERT_TRUE(ProxyHasTakenBack(i));
  }
  ASSERT_TRUE(AllPlayOn());
  ExpectNothingLost();
}

// Each connection goes to the next replica, as behind a Kubernetes Service.
class Balanced : public Replicas {
 protected:
  Balanced() { StartBalancer(); }

  // Any earlier one ends, with its connections.
  void StartBalancer(size_t first = 0) {
    balancer_.reset();
    const std::string config = absl::StrCat(
        "listen airlane\n mode tcp\n balance roundrobin\n bind ", address_,
        "\n timeout connect 1s\n timeout client 1m\n timeout server 1m",
        "\n retries 3\n option redispatch 1\n server first 127.0.0.1:",
        ports_[first], "\n server second 127.0.0.1:", ports_[1 - first], "\n");
    balancer_.emplace(std::vector<std::string>{
        Tool("haproxy"), "-db", "-f", files_.Write("haproxy.cfg", config)});
    ASSERT_TRUE(Eventually([&] { return !CheckListenAddress(address_).ok(); }));
  }

  static EventLog<GameEvent> PlayTick(WorldLink& link) {
    link.Ask({.request = kThroughTheDoor});
    link.Flush();
    EXPECT_TRUE(Eventually([&] { return link.settled(); }));
    return {link.Poll()};
  }

  const TempDirectory files_;
  const std::string address_ = "127.0.0.1:" + FreePort();
  std::optional<Process> balancer_;
};

TEST_F(Balanced, TheGuidesGameRunsAndStaysOutOfRedis) {
  ASSERT_THAT(
      a().client().UploadMap("arena", EncodeAirmap(*BakeIn(Vec3(100))).value()),
      IsOk());
  const Outcome outcome =
      Process({BuildPath("bin/airlane-game-loop"), address_, "arena"}).Wait();
  EXPECT_THAT(outcome.out, testing::HasSubstr("all 3 bats have arrived"))
      << outcome.err;
  EXPECT_FALSE(a().HasLogged("moved ephemeral") ||
               b().HasLogged("moved ephemeral"));
}

TEST_F(Balanced, AnEphemeralWorldIsFoundFromASecondConnection) {
  Client client(address_);
  const Revision made =
      client.CreateWorld("match", "w", true, std::chrono::seconds(30))
          .value()
          .revision;
  ASSERT_THAT(client.Apply("match", Door()), IsOk());
  GameLoop loop(address_);
  const EventLog<GameEvent> log = PlayTick(loop.Join("match"));
  EXPECT_THAT(log.Answers(), testing::ElementsAre("1:unreachable"));
  EXPECT_THAT(log.All<Disconnected>(), testing::IsEmpty());
  EXPECT_EQ(a().Metric("airlane_streams"), 0);
  EXPECT_EQ(client.Apply("match", RemoveObstacle{"door"}).value().revision,
            (Revision{made.epoch, 2}));
  EXPECT_TRUE(b().client().GetWorld("match").value().ephemeral);
}

TEST_F(Balanced, AnEphemeralWorldIsFoundAfterAReconnection) {
  Client client(address_);
  ASSERT_THAT(client.CreateWorld("match", "w", /*ephemeral=*/true), IsOk());
  GameLoop loop(client);
  WorldLink& link = loop.Join("match");
  link.Update(Door());
  PlayTick(link);
  ASSERT_EQ(a().Metric("airlane_streams"), 1);

  StartBalancer(1);
  const EventLog<GameEvent> log = PlayTick(link);
  EXPECT_THAT(log.Answers(), testing::ElementsAre("2:unreachable"));
  EXPECT_FALSE(log.All<Connected>().at(0).replaced);
  EXPECT_EQ(b().Metric("airlane_streams"), 1);

  // It still ends with the processes that have served it.
  loop.Leave("match");
  server(1).process().Signal(SIGTERM);
  ASSERT_EQ(server(1).process().Wait().exit_code, 0);
  Start(0);
  EXPECT_TRUE(Eventually(
      [&] { return a().client().ListWorlds().value().size() == 1; }));
}

TEST_F(Balanced, AnEphemeralWorldHasOneIdEverywhereUntilItsReplicaDies) {
  for (const char* world : {"taken", "deleted", "lost"}) {
    ASSERT_THAT(a().client().CreateWorld(world, "w", /*ephemeral=*/true),
                IsOk());
  }
  EXPECT_THAT(b().client().CreateWorld("taken", "w", /*ephemeral=*/true),
              Fails(StatusCode::kAlreadyExists, "taken"));
  EXPECT_THAT(b().client().DeleteWorld("deleted"), IsOk());
  EXPECT_THAT(a().client().GetWorld("deleted"),
              Fails(StatusCode::kNotFound, "deleted"));
  servers_[0].reset();
  EXPECT_TRUE(Eventually([&] {
    return absl::IsNotFound(b().client().GetWorld("lost").status());
  }));
  EXPECT_THAT(b().client().CreateWorld("lost", "w", /*ephemeral=*/true),
              IsOk());
}

}  // namespace
}  // namespace airlane
