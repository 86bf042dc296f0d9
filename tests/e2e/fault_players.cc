#include "tests/e2e/fault_players.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "client/sdk/game_loop.h"
#include "engine/base/overloaded.h"
#include "tests/support/eventually.h"
#include "tests/support/matchers.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

constexpr std::chrono::milliseconds kPlayersPause(15);

// Shorter than many faults, so that calls are left behind in them.
const ClientOptions kImpatience{.timeout = std::chrono::milliseconds(100)};

bool HasWrongUpdate(uint64_t move) { return move % 7 == 0; }
Edit WrongUpdate() { return MoveObstacle{"smoke"}; }

bool ShowsShutDoor(const Path& path) {
  EXPECT_THAT(path.status,
              testing::AnyOf(PathStatus::kComplete, PathStatus::kUnreachable));
  return path.status != PathStatus::kComplete;
}

bool MustStop(const std::stop_token& stop, bool is_settled) {
  return stop.stop_requested() && (is_settled || testing::Test::HasFailure());
}

}  // namespace

FaultPlayers::FaultPlayers(std::string world, bool on_stream,
                           const std::string& balancer,
                           const std::vector<std::string>& replicas,
                           FaultModel& model)
    : world_(std::move(world)), model_(model) {
  Start("the hasty writer", balancer,
        on_stream ? &FaultPlayers::WriteTicks : &FaultPlayers::WriteHastily);
  Start("the patient writer", balancer, &FaultPlayers::WritePatiently);
  for (const std::string& replica : replicas) {
    Start("the watcher of " + replica, replica, &FaultPlayers::Watch);
  }
}

void FaultPlayers::Start(const std::string& name, const std::string& address,
                         Play play) {
  Player& player = players_.emplace_back();
  player.name = absl::StrCat(name, " in ", world_);
  player.address = address;
  threads_.emplace_back([this, play, &player](const std::stop_token& stop) {
    (this->*play)(player, stop);
  });
}

bool FaultPlayers::AllPlayOn() const {
  std::vector<uint64_t> asked;
  asked.reserve(players_.size());
  for (const Player& player : players_) asked.push_back(player.asked);
  for (size_t i = 0; i < asked.size(); ++i) {
    EXPECT_TRUE(Eventually([&] {
      return players_[i].answered > asked[i] || testing::Test::HasFailure();
    })) << players_[i].name
        << " is stuck";
  }
  return !testing::Test::HasFailure();
}

bool FaultPlayers::Succeeded(const Player& player, const absl::Status& status) {
  if (absl::IsDataLoss(status)) {
    model_.RecordLossNotice(player.name);
  } else {
    // The last two come from a connection that breaks under a call.
    EXPECT_TRUE(status.ok() || absl::IsUnavailable(status) ||
                absl::IsDeadlineExceeded(status) || absl::IsCancelled(status) ||
                absl::IsUnknown(status))
        << player.name << ": " << status;
  }
  return status.ok();
}

void FaultPlayers::WriteTicks(Player& player, const std::stop_token& stop) {
  GameLoop loop(player.address);
  WorldLink& link = loop.Join(world_);
  const auto take_tick = [&](const TickDone& done) {
    const Move move{Move::kHasty, done.number};
    if (done.applied) {
      EXPECT_EQ(done.refused.size(), HasWrongUpdate(move.number) ? 1 : 0);
      model_.Record({player.name, done.revision, {}, move});
      player.answered = move.number;
    } else if (absl::IsFailedPrecondition(done.status)) {
      model_.RecordRefusal(move);  // It was sent again, after a later one.
    } else if (!absl::IsDataLoss(done.status)) {
      Succeeded(player, done.status);
    }
  };
  const auto take_path = [&](const PathAnswer& answer) {
    ASSERT_THAT(answer.path, IsOk());
    // Answers need not come in the order of their revisions.
    model_.Record({.client = player.name,
                   .revision = answer.revision,
                   .door_is_shut = ShowsShutDoor(*answer.path),
                   .is_in_order = false});
  };
  while (!MustStop(stop, link.settled() && player.answered == player.asked)) {
    if (!stop.stop_requested() || link.settled()) {
      const Move move{Move::kHasty, ++player.asked};
      for (const Edit& edit : move.Edits()) link.Update(edit);
      if (HasWrongUpdate(move.number)) link.Update(WrongUpdate());
      link.Ask({.request = kThroughTheDoor});
      EXPECT_EQ(link.Flush(), move.number);
    }
    std::this_thread::sleep_for(kPlayersPause);
    for (const GameEvent& event : link.Poll()) {
      std::visit(Overloaded{take_tick, take_path, [](const auto& /*other*/) {},
                            [&](const Connected& now) {
                              if (now.replaced) {
                                model_.RecordLossNotice(player.name);
                              }
                            },
                            [&](const Disconnected& why) {
                              // A game acts on `replaced`, so that must follow.
                              if (!absl::IsDataLoss(why.status)) {
                                Succeeded(player, why.status);
                              }
                            }},
                 event);
    }
  }
}

void FaultPlayers::WriteHastily(Player& player, const std::stop_token& stop) {
  Client client(player.address, kImpatience);
  while (!MustStop(stop, player.answered == player.asked)) {
    const Move move{Move::kHasty, ++player.asked};
    std::vector<Edit> edits = move.Edits();
    if (HasWrongUpdate(move.number)) {
      edits.push_back(WrongUpdate());
      model_.RecordRefusal(move);
    }
    const auto result = client.ApplyBatch(world_, edits);
    if (!testing::Value(result, Fails(absl::StatusCode::kNotFound, "smoke")) &&
        Succeeded(player, result.status())) {
      model_.Record({player.name, result->revision, move});
      player.answered = move.number;
    }
    std::this_thread::sleep_for(kPlayersPause);
  }
}

void FaultPlayers::WritePatiently(Player& player, const std::stop_token& stop) {
  Client client(player.address, kImpatience);
  for (Move move{Move::kPatient, 1};
       !MustStop(stop, player.answered == player.asked);) {
    const uint64_t question = ++player.asked;
    const auto result = client.ApplyBatch(world_, move.Edits(), move.number);
    if (Succeeded(player, result.status())) {
      model_.Record({player.name, result->revision, move});
      player.answered = question;
      ++move.number;
    }
    std::this_thread::sleep_for(kPlayersPause);
  }
}

void FaultPlayers::Watch(Player& player, const std::stop_token& stop) {
  Client client(player.address, kImpatience);
  while (!stop.stop_requested()) {
    const uint64_t question = ++player.asked;
    const auto path = client.FindPath(world_, kThroughTheDoor);
    if (Succeeded(player, path.status())) {
      model_.Record({.client = player.name,
                     .revision = path->revision,
                     .door_is_shut = ShowsShutDoor(path->value)});
    }
    // A listing makes its replica catch up, so most turns do without one.
    if (question % 3 == 0) {
      const auto bodies = client.ListBodies(world_);
      if (Succeeded(player, bodies.status())) {
        model_.Record({.client = player.name,
                       .revision = bodies->revision,
                       .markers = Markers(bodies->value)});
        player.answered = question;
      }
    }
    std::this_thread::sleep_for(kPlayersPause);
  }
}

}  // namespace airlane
