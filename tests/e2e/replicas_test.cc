// Two real servers on one real Redis.

#include "tests/e2e/replicas.h"

#include <csignal>
#include <set>
#include <thread>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "client/sdk/game_loop.h"
#include "client/sdk/grpc/connection.h"
#include "proto/wire_edits.h"
#include "tests/support/event_log.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

using absl::StatusCode;
using std::chrono::milliseconds;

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
  links_[1].Reset();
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

// As after a failover to a copy that lacks the last updates.
class RolledBack : public Replicas {
 protected:
  RolledBack() { CopyFiles("appendonlydir", "saved"); }

  void RollBack() { CopyFiles("saved", "appendonlydir"); }

  void CopyFiles(const char* from, const char* to) {
    redis_.Kill();
    std::filesystem::remove_all(redis_.files() / to);
    std::filesystem::copy(redis_.files() / from, redis_.files() / to);
    redis_.Start();
  }

  // The client has no part in any other call.
  static Revision ApplyOnce(LiveServer& server, const Edit& edit) {
    Client client(server.address(), {.retry_time = std::chrono::seconds(30)});
    return client.Apply("w", edit).value().revision;
  }

  const AddObstacle rock_{"rock", Sphere{1}, {Vec3(50)}};
};

TEST_F(RolledBack, AReplicaThatIsAheadGivesTheWorldANewEpoch) {
  const Revision lost = ApplyOnce(a(), Door());
  ASSERT_EQ(a().client().GetWorld("w").value().revision, lost);
  RollBack();
  Revision now;
  ASSERT_TRUE(Eventually([&] {
    now = Client(b().address()).GetWorld("w").value().revision;
    return now.epoch != lost.epoch;
  }));
  EXPECT_EQ(now.number, 0);
  EXPECT_THAT(a().client().FindPath("w", kThroughTheDoor),
              Fails(StatusCode::kDataLoss, "lost"));
  EXPECT_EQ(StatusAt(a()), PathStatus::kComplete);
}

TEST_F(RolledBack, AReplicaNoticesAnotherUpdateUnderItsOwnNumber) {
  const Revision lost = ApplyOnce(b(), Door());
  links_[1].Set(Relay::State::kCut);
  servers_[0].reset();
  RollBack();
  Start(0);
  ASSERT_EQ(ApplyOnce(a(), rock_), lost);

  links_[1].Set(Relay::State::kOpen);
  ASSERT_TRUE(Eventually([&] { return b().HasLogged("new epoch"); }));
  for (const size_t i : {0, 1}) {
    const auto [obstacles, revision] =
        Client(server(i).address()).ListObstacles("w").value();
    EXPECT_THAT(obstacles, testing::ElementsAre(rock_));
    EXPECT_NE(revision.epoch, lost.epoch);
  }
}

TEST_F(RolledBack, AClientThatAloneKnowsOfALostUpdateIsToldOnce) {
  const Revision lost = ApplyOnce(a(), Door());
  Client client(a().address());
  ASSERT_EQ(client.GetWorld("w").value().revision, lost);
  for (auto& each : servers_) each.reset();
  RollBack();
  Start(0);
  ASSERT_EQ(ApplyOnce(a(), rock_), lost);
  EXPECT_THAT(client.FindPath("w", kThroughTheDoor),
              Fails(StatusCode::kDataLoss, "lost"));
  EXPECT_THAT(client.FindPath("w", kThroughTheDoor), IsOk());
  EXPECT_THAT(client.FindPath("w", kThroughTheDoor, lost),
              Fails(StatusCode::kDataLoss, "lost"));
}

TEST_F(RolledBack, AClientIsToldIfAnEarlierWorldOfItsIdComesBack) {
  Client watcher(b().address(), {.retry_time = std::chrono::seconds(30)});
  ASSERT_THAT(watcher.GetWorld("w"), IsOk());
  ASSERT_TRUE(Eventually([&] { return a().client().DeleteWorld("w").ok(); }));
  ASSERT_THAT(a().client().CreateWorld("w", "w"), IsOk());
  EXPECT_THAT(watcher.GetWorld("w"), IsOk());  // A deletion is no loss.
  RollBack();
  EXPECT_TRUE(Eventually([&] {
    return absl::IsDataLoss(watcher.FindPath("w", kThroughTheDoor).status());
  }));
  EXPECT_THAT(watcher.GetWorld("w"), IsOk());
}

TEST_F(Replicas, ALateBatchIsRefusedAfterALaterOneThatWasRefusedElsewhere) {
  Connection connection(a().address(), {});
  v1::AddObstacleRequest add;
  add.set_world("w");
  ToWire(Door(), *add.mutable_obstacle());
  v1::RemoveObstacleRequest remove;
  remove.set_world("w");
  remove.set_name(Door().name);

  grpc::ClientContext second;
  connection.Label(second, "w", {}, {77, 2});
  v1::RemoveObstacleResponse removed;
  ASSERT_EQ(connection.obstacles()
                .RemoveObstacle(&second, remove, &removed)
                .error_code(),
            grpc::NOT_FOUND);
  grpc::ClientContext first;
  connection.Label(first, "w", {}, {77, 1});
  v1::AddObstacleResponse added;
  EXPECT_EQ(Connection(b().address(), {})
                .obstacles()
                .AddObstacle(&first, add, &added)
                .error_code(),
            grpc::FAILED_PRECONDITION);
}

TEST_F(Replicas, ABatchThatItsSenderHasGivenUpIsNotAppliedAfterItsNext) {
  Relay way({ports_[1]});
  GameLoop game(way.address());
  WorldLink& link = game.Join("w");
  ASSERT_TRUE(Eventually([&] { return !link.Poll().empty(); }));

  // The first batch is refused, and the game does not hear of that.
  links_[1].Set(Relay::State::kCut);
  ASSERT_TRUE(Eventually([&] { return b().Metric("airlane_store_up") == 0; }));
  way.Set(Relay::State::kOneWay);
  link.Update(Door());
  link.Flush();
  ASSERT_TRUE(Eventually(
      [&] { return b().Metric("airlane_store_failures_total") == 1; }));
  links_[1].Set(Relay::State::kOpen);
  ASSERT_TRUE(BothSeeRedis(true));
  link.Update(RemoveObstacle{Door().name});
  link.Flush();
  ASSERT_TRUE(Eventually([&] {
    return redis_.Ask({"HGET", "airlane:world:w", "revision"}) == "1";
  }));

  way.Retarget({ports_[0]});
  way.Set(Relay::State::kOpen);
  ASSERT_TRUE(Eventually([&] { return link.settled(); }));
  const std::vector<TickDone> ticks =
      EventLog<GameEvent>{link.Poll()}.All<TickDone>();
  EXPECT_THAT(ticks.at(0).status,
              Fails(StatusCode::kFailedPrecondition, "too late"));
  EXPECT_TRUE(ticks.at(1).applied);
  EXPECT_EQ(StatusAt(a()), PathStatus::kComplete);
}

TEST_F(Replicas, AnExportDoesNotLoadItsWorld) {
  ASSERT_THAT(b().client().ExportWorld("w"), IsOk());
  EXPECT_EQ(b().Metric("airlane_worlds"), 0);
}

TEST_F(Replicas, OfTwoWorldsWithOneIdTheOneThatWasOutOfTouchEnds) {
  ASSERT_THAT(a().client().CreateWorld("twin", "w", /*ephemeral=*/true),
              IsOk());
  ASSERT_THAT(a().client().Apply("twin", Door()), IsOk());
  a().process().Signal(SIGSTOP);
  ASSERT_TRUE(Eventually([&] {
    return absl::IsNotFound(b().client().GetWorld("twin").status());
  }));
  const Revision made = b().client()
                            .CreateWorld("twin", "w", /*ephemeral=*/true)
                            .value()
                            .revision;
  a().process().Signal(SIGCONT);
  ASSERT_TRUE(Eventually([&] { return a().HasLogged("another has its id"); }));
  EXPECT_THAT(a().client().GetWorld("twin"),
              Fails(StatusCode::kDataLoss, "lost"));
  EXPECT_EQ(a().client().GetWorld("twin").value().revision, made);
}

// The world "played" is in use on the second replica. "crashed" has the same
// lease and is not, so its end shows that "played" would have lapsed.
class Leases : public Replicas {
 protected:
  Leases() {
    for (const char* world : {"played", "crashed"}) {
      a().client().CreateWorld(world, "w", false, milliseconds(1500)).value();
      b().client().FindPath("played", kThroughTheDoor).value();
    }
  }

  bool Exists(const std::string& world) const {
    return redis_.Ask({"EXISTS", "airlane:world:" + world}) == "1";
  }

  void PlayUntilGone(const std::string& world) {
    EXPECT_TRUE(Eventually([&] {
      return !b().client().FindPath("played", kThroughTheDoor).ok() ||
             !Exists(world);
    }));
    EXPECT_TRUE(Exists("played"));
  }
};

TEST_F(Leases, UseOfEitherReplicaKeepsOne) { PlayUntilGone("crashed"); }

TEST_F(Leases, AFullRedisStillRenewsThemAndIsReported) {
  redis_.Ask({"CONFIG", "SET", "maxmemory", "1"});
  PlayUntilGone("crashed");
  EXPECT_TRUE(BothSeeRedis(false));
  EXPECT_TRUE(a().HasLogged("maxmemory"));
  EXPECT_THAT(a().client().DeleteWorld("w"), IsOk());
  redis_.Ask({"CONFIG", "SET", "maxmemory", "0"});
  EXPECT_TRUE(BothSeeRedis(true));
}

TEST_F(Leases, NoneLapsesWhileAReplicaIsCutOff) {
  ASSERT_THAT(a().client().CreateWorld("brief", "w", true, milliseconds(1500)),
              IsOk());
  links_[1].Set(Relay::State::kCut);
  // Twice, each lease runs out and is put off.
  for (int times = 0; times < 2; ++times) {
    const auto ends = [&] {
      return redis_.Ask({"ZSCORE", "airlane:leases", "crashed"});
    };
    const std::string before = ends();
    ASSERT_TRUE(Eventually([&] { return ends() != before; }));
  }
  EXPECT_EQ(a().client().ListWorlds().value().size(), 4);
  links_[1].Set(Relay::State::kOpen);
  EXPECT_TRUE(Eventually(
      [&] { return a().client().ListWorlds().value().size() == 1; }));
}

TEST_F(Leases, AnEphemeralWorldThatAFullRedisCannotTakeStaysWhereItIs) {
  ASSERT_THAT(a().client().CreateWorld("brief", "w", true, milliseconds(1500)),
              IsOk());
  redis_.Ask({"CONFIG", "SET", "maxmemory", "1"});
  ASSERT_TRUE(Eventually([&] {
    EXPECT_THAT(b().client().GetWorld("brief"),
                Fails(StatusCode::kUnavailable, "brief"));
    return !Exists("crashed");
  }));
  EXPECT_THAT(a().client().Apply("brief", Door()), IsOk());
}

TEST_F(Leases, AReplicaThatHasCrashedOnThisMachineHoldsNone) {
  b().process().Signal(SIGKILL);
  EXPECT_TRUE(Eventually([&] { return !Exists("played"); }));
}

TEST_F(Leases, ASilentReplicaHoldsThemOnlyForTheGrace) {
  b().process().Signal(SIGSTOP);
  std::vector<std::string> flags = redis_.ServerFlags();
  flags.insert(flags.end(), {"--lease-grace-seconds", "1"});
  const LiveServer third(flags);
  EXPECT_TRUE(Eventually([&] { return !Exists("played"); }));
}

TEST(Reconnection, ABlockingClientFindsAServerThatStartsLate) {
  const std::string address = "127.0.0.1:" + FreePort();
  Client client(address);
  EXPECT_THAT(client.ListMaps(),
              Fails(StatusCode::kUnavailable, "cannot reach"));
  const LiveServer server({}, address);
  EXPECT_TRUE(Eventually([&] { return client.ListMaps().ok(); }));
}

}  // namespace
}  // namespace airlane
