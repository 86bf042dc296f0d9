// Games on three replicas, through random faults. AIRLANE_FAULT_ROUNDS asks for
// more rounds, and AIRLANE_FIRST_SEED for other faults.

#include <csignal>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "tests/e2e/fault_players.h"
#include "tests/e2e/live_redis.h"
#include "tests/e2e/live_server.h"
#include "tests/e2e/relay.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

class Faults : public SeededTest {
 protected:
  static constexpr size_t kReplicas = 3;
  static constexpr int kRoundsInAMatch = 12;
  static constexpr std::chrono::seconds kLease{3};

  enum Fault : uint8_t {
    kKillReplica,
    kPauseReplica,
    kCutStoreLink,
    kStallStoreLink,
    kCutClients,
    kFillRedis,
    kPauseRedis,
    kKillRedis,
    kFailOver
  };

  Faults() {
    for (size_t i = 0; i < kReplicas; ++i) {
      links_.emplace_back(std::vector{redis_->port()});
      StartReplica(i);
    }
    replicas_[0]->Host("rooms", TwoRooms());
    Level plug;
    plug.solids.push_back(BoxBetween({-2, -5, -5}, {2, 5, 5}));
    replicas_[0]->client().BakeMap("plug", plug, {}).value();
  }

  std::string AddressOf(size_t i) const { return "127.0.0.1:" + ports_[i]; }

  void StartReplica(size_t i) {
    replicas_[i].emplace(redis_->ServerFlags(links_[i].port()), AddressOf(i));
  }

  // Lets the games run into the fault. A few faults outlast the lease.
  void Linger() {
    std::this_thread::sleep_for(
        Chance(0.01) ? kLease + std::chrono::seconds(2)
                     : std::chrono::milliseconds(UniformInt(0, 160)));
  }

  // The new primary lacks the last updates, and the replicas find it one by
  // one. They may all be killed first, so that only clients know what is lost.
  void FailOver() {
    Relay replication({redis_->port()});
    redis_->Ask({"CONFIG", "SET", "repl-diskless-sync-delay", "0"});
    auto standby = std::make_unique<LiveRedis>(
        std::vector<std::string>{"--masterauth", LiveRedis::kPassword});
    standby->Ask({"REPLICAOF", "127.0.0.1", replication.port()});
    ASSERT_TRUE(Eventually([&] {
      const std::string info = standby->Ask({"INFO"});
      return absl::StrContains(info, "master_link_status:up") &&
             absl::StrContains(info, "aof_rewrite_in_progress:0") &&
             absl::StrContains(info, "aof_rewrite_scheduled:0");
    }));
    replication.Set(Relay::State::kCut);
    Linger();
    standby->Ask({"REPLICAOF", "NO", "ONE"});
    const bool kills_all = Chance(0.3);
    for (size_t i = 0; kills_all && i < kReplicas; ++i) replicas_[i].reset();
    for (size_t i = 0; i < kReplicas; ++i) {
      links_[i].Retarget({standby->port()});
      if (kills_all) StartReplica(i);
      if (Chance(0.5)) Linger();
    }
    redis_ = std::move(standby);
  }

  // Returns what mends it.
  std::function<void()> Inflict(Fault fault, size_t i) {
    ++inflicted_[fault];
    switch (fault) {
      case kKillReplica:
        replicas_[i].reset();
        return [this, i] { StartReplica(i); };
      case kPauseReplica:
        replicas_[i]->process().Signal(SIGSTOP);
        return [this, i] { replicas_[i]->process().Signal(SIGCONT); };
      case kCutStoreLink:
      case kStallStoreLink:
        links_[i].Set(fault == kCutStoreLink ? Relay::State::kCut
                                             : Relay::State::kStalled);
        return [this, i] { links_[i].Set(Relay::State::kOpen); };
      case kCutClients:
        balancer_.Set(Chance(0.5) ? Relay::State::kOneWay
                                  : Relay::State::kStalled);
        std::this_thread::sleep_for(
            std::chrono::milliseconds(UniformInt(0, 40)));
        balancer_.Reset();
        balancer_.Set(Relay::State::kOpen);
        return [] {};
      case kFillRedis:
        redis_->Ask({"CONFIG", "SET", "maxmemory", "1"});
        return [this] { redis_->Ask({"CONFIG", "SET", "maxmemory", "0"}); };
      case kPauseRedis:
        redis_->process().Signal(SIGSTOP);
        return [this] { redis_->process().Signal(SIGCONT); };
      case kKillRedis:
        redis_->Kill();
        return [this] { redis_->Start(); };
      case kFailOver:
        FailOver();
        break;
    }
    return [] {};
  }

  // Often the clients lose their connections as well, and leave their last
  // messages behind on a replica that will act on them late.
  void PlayRound(Fault fault) {
    const auto mend =
        Inflict(fault, static_cast<size_t>(UniformInt(0, kReplicas - 1)));
    Linger();
    if (Chance(0.5)) {
      Inflict(kCutClients, 0);
      Linger();
    }
    mend();
  }

  void CheckWorld(const std::string& world, FaultModel& model) {
    std::optional<Markers> markers;
    Revision revision;
    for (size_t i = 0; i < kReplicas; ++i) {
      const auto bodies = Client(AddressOf(i)).ListBodies(world);
      ASSERT_THAT(bodies, IsOk());
      if (i == 0) revision = bodies->revision;
      ASSERT_EQ(bodies->revision, revision);
      markers.emplace(bodies->value);
      model.Record({.client = AddressOf(i),
                    .revision = bodies->revision,
                    .markers = markers});
    }
    std::map<uint64_t, uint64_t> terms;
    for (const absl::string_view line : absl::StrSplit(
             redis_->Ask({"ZRANGE", "airlane:terms:" + world, "0", "-1"}),
             '\n')) {
      const std::pair<std::string, std::string> start =
          absl::StrSplit(line, ':');
      terms[std::stoull(start.first)] = std::stoull(start.second);
    }
    model.Check(*markers, revision.number, terms, totals_);
    EXPECT_THAT(Client(AddressOf(0)).DeleteWorld(world), IsOk());
  }

  // Only its last round is a failover, so no earlier one may lose anything.
  void PlayMatch(int match) {
    std::array<FaultModel, 2> models;
    std::array<std::string, 2> worlds;
    std::deque<FaultPlayers> games;
    for (size_t i = 0; i < worlds.size(); ++i) {
      worlds[i] = absl::StrCat(i == 0 ? "ticked-" : "called-", match);
      ASSERT_THAT(
          Client(AddressOf(0)).CreateWorld(worlds[i], "rooms", false, kLease),
          IsOk());
      games.emplace_back(worlds[i], i == 0, balancer_.address(),
                         std::vector{AddressOf(0), AddressOf(1), AddressOf(2)},
                         models[i]);
    }
    const auto all_play_on = [&] {
      return std::ranges::all_of(games, &FaultPlayers::AllPlayOn);
    };
    for (int round = 1; round <= kRoundsInAMatch && all_play_on(); ++round) {
      if (round < kRoundsInAMatch) {
        PlayRound(static_cast<Fault>(UniformInt(0, kFailOver - 1)));
        continue;
      }
      for (FaultModel& model : models) model.AllowLoss();
      PlayRound(kFailOver);
    }
    ASSERT_TRUE(all_play_on());
    games.clear();
    for (size_t i = 0; i < worlds.size(); ++i) CheckWorld(worlds[i], models[i]);
  }

  std::unique_ptr<LiveRedis> redis_ = std::make_unique<LiveRedis>();
  std::deque<Relay> links_;  // From each replica to Redis.
  const std::vector<std::string> ports_ = {FreePort(), FreePort(), FreePort()};
  std::array<std::optional<LiveServer>, kReplicas> replicas_;
  Relay balancer_{ports_};
  std::array<int, kFailOver + 1> inflicted_{};
  FaultModel::Totals totals_;
};

TEST_P(Faults, LoseNothingUntoldAndApplyNothingTwice) {
  const char* asked = std::getenv("AIRLANE_FAULT_ROUNDS");
  const int rounds = asked == nullptr ? 2 * kRoundsInAMatch : std::stoi(asked);
  int match = 0;
  while (match * kRoundsInAMatch < rounds && !HasFailure()) PlayMatch(++match);
  std::cout << match * kRoundsInAMatch << " rounds, with faults of each kind "
            << testing::PrintToString(inflicted_) << ": " << totals_.replies
            << " replies about " << totals_.revisions << " revisions, and "
            << totals_.lost_replies
            << " about revisions that a failover lost\n";
  for (size_t i = 0; HasFailure() && i < kReplicas; ++i) {
    if (replicas_[i]) std::cout << replicas_[i]->process().ErrorsSoFar();
  }
}

AIRLANE_RUN_WITH_SEEDS(Faults, 1);

}  // namespace
}  // namespace airlane
