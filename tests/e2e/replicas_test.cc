// Two real servers on one real Redis, and behind a real HAProxy.

#include <atomic>
#include <csignal>
#include <future>
#include <set>
#include <thread>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "client/sdk/game_loop.h"
#include "tests/e2e/live_redis.h"
#include "tests/e2e/live_server.h"
#include "tests/support/folders.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

using absl::StatusCode;
using std::chrono::milliseconds;

class Replicas : public testing::Test {
 protected:
  Replicas() {
    for (size_t i = 0; i < 2; ++i) Start(i);
    a().Host("w", TwoRooms());
  }

  void Start(size_t i, const std::string& unready_seconds = "0") {
    std::vector<std::string> flags = redis_.ServerFlags();
    flags.insert(flags.end(),
                 {"--metrics-listen", "127.0.0.1:" + metrics_ports_[i],
                  "--unready-seconds", unready_seconds});
    servers_[i].reset();
    servers_[i].emplace(flags, "127.0.0.1:" + ports_[i],
                        ClientOptions{.retry_time = {}});
  }

  LiveServer& server(size_t i) { return servers_[i].value(); }
  LiveServer& a() { return server(0); }
  LiveServer& b() { return server(1); }

  [[nodiscard]] bool BothSeeRedis(bool is_up) {
    return Eventually([&] {
      return a().Metric("airlane_store_up") == (is_up ? 1 : 0) &&
             b().Metric("airlane_store_up") == (is_up ? 1 : 0);
    });
  }

  LiveRedis redis_;
  const std::array<std::string, 2> ports_ = {FreePort(), FreePort()};
  const std::array<std::string, 2> metrics_ports_ = {FreePort(), FreePort()};
  std::array<std::optional<LiveServer>, 2> servers_;
};

PathStatus StatusAt(LiveServer& server, const Revision& least = {}) {
  return server.client()
      .FindPath("w", kThroughTheDoor, least)
      .value()
      .value.status;
}

TEST_F(Replicas, EitherServesAnyWorldAndFollowsTheOther) {
  EXPECT_EQ(StatusAt(b()), PathStatus::kComplete);
  GameLoop loop(b().address());
  WorldLink& link = loop.Join("w");
  link.Ask(
      {.request = kThroughTheDoor, .agent = 1, .tracking = Tracking::kNotify});
  link.Flush();
  ASSERT_TRUE(Eventually([&] { return link.settled(); }));
  link.Poll();

  // Nothing asks the second replica to catch up.
  const Revision shut = a().client().Apply("w", Door()).value().revision;
  std::vector<GameEvent> events;
  ASSERT_TRUE(Eventually([&] { return !(events = link.Poll()).empty(); }));
  EXPECT_EQ(std::get<PathBlocked>(events[0]).revision, shut);

  const Revision open =
      b().client().Apply("w", RemoveObstacle{Door().name}).value().revision;
  EXPECT_EQ(StatusAt(a(), open), PathStatus::kComplete);

  ASSERT_THAT(a().client().DeleteWorld("w"), IsOk());
  ASSERT_TRUE(Eventually([&] { return !(events = link.Poll()).empty(); }));
  EXPECT_THAT(std::get<Disconnected>(events[0]).status,
              Fails(StatusCode::kNotFound, "w"));
  ASSERT_THAT(b().client().DeleteMap("w"), IsOk());
  EXPECT_TRUE(a().client().ListMaps().value().empty());
}

TEST_F(Replicas, WritersOnBothShareOneOrder) {
  constexpr int kEach = 150;
  std::array<std::vector<uint64_t>, 2> revisions;
  const auto write = [&](size_t i) {
    Client client(server(i).address());
    for (int n = 0; n < kEach; ++n) {
      const AddObstacle rock{absl::StrCat("rock-", i, "-", n),
                             Sphere{1},
                             {Vec3(10 + n % 40, 10 + n / 10, 20 + 20 * i)}};
      revisions[i].push_back(client.Apply("w", rock)
                                 .value_or(Stamped<EditResult>())
                                 .revision.number);
    }
  };
  {
    const std::jthread first(write, 0);
    const std::jthread second(write, 1);
  }
  std::set<uint64_t> all(revisions[0].begin(), revisions[0].end());
  all.insert(revisions[1].begin(), revisions[1].end());
  EXPECT_EQ(all.size(), 2 * kEach);
  EXPECT_EQ(*all.begin(), 1);
  EXPECT_EQ(*all.rbegin(), 2 * kEach);
  EXPECT_EQ(a().client().ListObstacles("w").value().value,
            b().client().ListObstacles("w").value().value);
  EXPECT_TRUE(
      SameAnswer(a().client().FindPath("w", kThroughTheDoor).value().value,
                 b().client().FindPath("w", kThroughTheDoor).value().value));
}

TEST_F(Replicas, OneThatFellBehindACheckpointCatchesUp) {
  ASSERT_EQ(StatusAt(b()), PathStatus::kComplete);
  b().process().Signal(SIGSTOP);
  std::vector<Edit> edits = {Door()};
  for (int i = 0; i < 2000; ++i) {
    edits.emplace_back(SetBody{absl::StrCat("bird-", i), Sphere{1}, {Vec3(i)}});
  }
  Revision last;
  ASSERT_TRUE(Eventually([&] {
    last = a().client().ApplyBatch("w", edits).value().revision;
    return redis_.Ask({"HGET", "airlane:world:w", "log_start"}) != "0";
  }));
  b().process().Signal(SIGCONT);
  EXPECT_TRUE(Eventually(
      [&] { return b().client().FindPath("w", kThroughTheDoor, last).ok(); }));
  EXPECT_EQ(StatusAt(b()), PathStatus::kUnreachable);
}

TEST_F(Replicas, WithoutRedisTheySearchButRefuseUpdates) {
  const Revision shut = a().client().Apply("w", Door()).value().revision;
  ASSERT_EQ(StatusAt(b(), shut), PathStatus::kUnreachable);
  const auto expect_outage = [&] {
    ASSERT_TRUE(BothSeeRedis(false));
    for (size_t i = 0; i < 2; ++i) {
      Client& client = server(i).client();
      EXPECT_THAT(client.Apply("w", RemoveObstacle{Door().name}),
                  Fails(StatusCode::kUnavailable, "Redis"));
      EXPECT_EQ(client.FindPath("w", kThroughTheDoor).value().revision, shut);
      EXPECT_EQ(client.ListObstacles("w").value().value.size(), 1);
      EXPECT_THAT(client.GetWorld("unknown"),
                  Fails(StatusCode::kUnavailable, "Redis"));
    }
  };
  redis_.process().Signal(SIGSTOP);
  expect_outage();
  redis_.process().Signal(SIGCONT);
  ASSERT_TRUE(BothSeeRedis(true));
  redis_.Kill();
  expect_outage();

  redis_.Start();
  ASSERT_TRUE(BothSeeRedis(true));
  EXPECT_EQ(
      b().client().Apply("w", RemoveObstacle{Door().name}).value().revision,
      (Revision{shut.epoch, 2}));
  EXPECT_TRUE(
      Eventually([&] { return StatusAt(a()) == PathStatus::kComplete; }));
}

TEST_F(Replicas, OneThatCannotCatchUpRefusesAClientThatHasSeenMore) {
  ASSERT_EQ(StatusAt(b()), PathStatus::kComplete);
  const auto address = [&](size_t i) { return "127.0.0.1:" + ports_[i]; };
  // gRPC takes the first of these that answers.
  Client roamer("ipv4:" + address(0) + "," + address(1),
                {.retry_time = milliseconds(500)});
  b().process().Signal(SIGSTOP);
  // The second replica must not find a notice waiting in its socket.
  redis_.Ask({"CLIENT", "KILL", "TYPE", "normal"});
  ASSERT_TRUE(Eventually([&] { return roamer.Apply("w", Door()).ok(); }));
  redis_.Kill();
  servers_[0].reset();
  b().process().Signal(SIGCONT);

  EXPECT_EQ(StatusAt(b()), PathStatus::kComplete);
  EXPECT_TRUE(Eventually([&] {
    const absl::Status status = roamer.FindPath("w", kThroughTheDoor).status();
    EXPECT_TRUE(absl::IsUnavailable(status)) << status;
    return status.ok() || absl::StrContains(status.message(), "Redis");
  }));
  redis_.Start();
  ASSERT_TRUE(Eventually([&] { return b().Metric("airlane_store_up") == 1; }));
  EXPECT_EQ(roamer.FindPath("w", kThroughTheDoor).value().value.status,
            PathStatus::kUnreachable);
}

TEST_F(Replicas, AWorldThatRedisHasRolledBackGetsANewEpoch) {
  const auto copy = [&](const char* from, const char* to) {
    redis_.Kill();
    std::filesystem::remove_all(redis_.files() / to);
    std::filesystem::copy(redis_.files() / from, redis_.files() / to);
    redis_.Start();
  };
  copy("appendonlydir", "saved");
  Revision lost;
  ASSERT_TRUE(Eventually([&] {
    return (lost = a().client()
                       .Apply("w", Door())
                       .value_or(Stamped<EditResult>())
                       .revision)
               .number == 1;
  }));
  copy("saved", "appendonlydir");

  Revision now;
  ASSERT_TRUE(Eventually([&] {
    now = a().client().GetWorld("w").value_or(WorldInfo()).revision;
    return now.epoch != 0 && now != lost;
  }));
  EXPECT_NE(now.epoch, lost.epoch);
  EXPECT_EQ(now.number, 0);

  // With no replica that knew better, the client is told, once.
  copy("appendonlydir", "saved");
  ASSERT_TRUE(Eventually([&] { return a().client().Apply("w", Door()).ok(); }));
  Client client(a().address());
  ASSERT_THAT(client.GetWorld("w"), IsOk());
  servers_[0].reset();
  copy("saved", "appendonlydir");
  Start(0);
  EXPECT_THAT(client.FindPath("w", kThroughTheDoor),
              Fails(StatusCode::kDataLoss, "lost"));
  EXPECT_THAT(client.FindPath("w", kThroughTheDoor), IsOk());
}

TEST_F(Replicas, AnExportIsOfTheStoredWorldAndDoesNotLoadIt) {
  ASSERT_THAT(b().client().CreateWorld("twin", "w", /*ephemeral=*/true),
              IsOk());
  ASSERT_THAT(a().client().CreateWorld("twin", "w"), IsOk());
  ASSERT_THAT(a().client().Apply("twin", Door()), IsOk());
  ASSERT_THAT(b().client().ExportWorld("w"), IsOk());
  EXPECT_EQ(b().Metric("airlane_worlds"), 1);
  EXPECT_EQ(a().client()
                .ImportWorld("copy", b().client().ExportWorld("twin").value())
                .value()
                .obstacle_count,
            1);
}

TEST_F(Replicas, UseOfEitherKeepsALease) {
  for (const char* world : {"played", "crashed"}) {
    ASSERT_THAT(a().client().CreateWorld(world, "w", false, milliseconds(1500)),
                IsOk());
  }
  ASSERT_TRUE(Eventually([&] {
    return !b().client().FindPath("played", kThroughTheDoor).ok() ||
           !a().client().GetWorld("crashed").ok();
  }));
  EXPECT_THAT(a().client().GetWorld("played"), IsOk());
}

TEST(Reconnection, ABlockingClientFindsAServerThatStartsLate) {
  const std::string address = "127.0.0.1:" + FreePort();
  Client client(address);
  EXPECT_THAT(client.ListMaps(),
              Fails(StatusCode::kUnavailable, "cannot reach"));
  const LiveServer server({}, address);
  EXPECT_TRUE(Eventually([&] { return client.ListMaps().ok(); }));
}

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

}  // namespace
}  // namespace airlane
