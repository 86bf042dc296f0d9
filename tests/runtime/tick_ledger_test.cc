// What the SDK sends after a stream breaks, with the test as the server.

#include "client/sdk/tick_ledger.h"

#include "tests/support/event_log.h"
#include "tests/support/matchers.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

using testing::ElementsAre;

const Path kPath{PathStatus::kComplete, {{0, 0, 0}, {10, 0, 0}, {10, 10, 0}}};

class Ledger : public testing::Test {
 protected:
  Ledger() {
    ledger_.Open();
    Hear(TickDone{.revision = {5, 0}});
    Sent();
  }

  // Only the points of hulls take room.
  static TickLedger::Message Encode(const Tick& tick) {
    size_t bytes = 1;
    for (const absl::StatusOr<Edit>& edit : tick.updates.edits) {
      if (const auto* shape = std::get_if<RegisterShape>(&*edit)) {
        bytes += std::get<Hull>(shape->shape).points.size() * sizeof(Vec3);
      }
    }
    return {bytes, tick};
  }

  void Hear(const TickEvent& event) { ledger_.Receive(event); }

  std::vector<Tick> Sent() {
    std::vector<Tick> ticks;
    while (const auto message = ledger_.NextMessage()) {
      ticks.push_back(std::any_cast<Tick>(message->content));
    }
    return ticks;
  }

  void Break() { ledger_.Lose(absl::UnavailableError("gone")); }

  EventLog<GameEvent> Events() { return {ledger_.TakeEvents()}; }

  TickLedger ledger_{Encode};
};

TEST_F(Ledger, RestoresASealedAgentUntilItsRouteOpens) {
  ledger_.Flush({.asks = {{1, kThroughTheDoor, 7, 0, Tracking::kRepath}}});
  Hear(PathAnswer{
      .id = 1,
      .agent = 7,
      .path = Path{.status = PathStatus::kUnreachable,
                   .failure = Failure{.cause = Failure::Cause::kObstacle}}});
  const auto restored = [&] {
    Break();
    ledger_.Open();
    return Sent().at(1).track;
  };
  EXPECT_TRUE(restored().at(0).unreachable);

  Hear(PathOpened{.id = 1, .agent = 7});
  const auto waiting = restored();
  ASSERT_EQ(waiting.size(), 1);
  EXPECT_TRUE(waiting[0].blocked);
  Hear(PathAnswer{.id = 1, .agent = 7, .path = kPath, .repath = true});
  const EventLog<GameEvent> log = Events();
  EXPECT_THAT(log.Answers(), ElementsAre("1:unreachable", "1+:complete"));
  EXPECT_EQ(log.All<PathOpened>().size(), 1);
}

TEST_F(Ledger, SendsAgainJustWhatWasNotAnswered) {
  const uint64_t first = ledger_.Flush({.edits = {Door()}, .asks = {{1}, {2}}});
  ledger_.Flush({.edits = {RemoveObstacle{"door"}},
                 .asks = {{3}},
                 .all_or_nothing = true});
  const Tick unconfirmed = Sent().at(1);
  Hear(TickDone{first, {5, 1}});
  Hear(PathAnswer{.id = 1, .path = kPath});
  Break();
  ledger_.Open();

  const std::vector<Tick> again = Sent();
  ASSERT_EQ(again.size(), 3);
  EXPECT_TRUE(again[1].updates.edits.empty());
  ASSERT_EQ(again[1].asks.size(), 1);
  EXPECT_EQ(again[1].asks[0].id, 2);
  EXPECT_NE(unconfirmed.updates.key, 0);
  EXPECT_EQ(again[2].number, unconfirmed.number);
  EXPECT_EQ(again[2].updates.key, unconfirmed.updates.key);
  EXPECT_TRUE(again[2].updates.all_or_nothing);
  EXPECT_EQ(std::get<RemoveObstacle>(*again[2].updates.edits.at(0)).name,
            "door");
  EXPECT_EQ(again[2].asks.at(0).id, 3);
  EXPECT_FALSE(ledger_.settled());
}

TEST_F(Ledger, RestoresEachTrackedPathWithItsAgentsPosition) {
  ledger_.Flush({.asks = {{1, {}, 1, 0, Tracking::kRepath},
                          {2, {}, 2, 0, Tracking::kRepath},
                          {3, {}, 3, 0, Tracking::kNotify},
                          {4, {}, 4, 0, Tracking::kNotify}}});
  ledger_.Flush({.release = {4}});
  for (const RequestId id : {1U, 2U, 3U, 4U}) {
    Hear(PathAnswer{id, id, {}, kPath});
  }
  ledger_.Flush({.positions = {{1, {10, 4, 0}}, {2, {3, 0, 0}}}});
  Hear(PathBlocked{2, 2});
  Hear(PathBlocked{3, 3});
  Break();
  Events();
  ledger_.Open();

  const std::vector<Tick> again = Sent();
  ASSERT_EQ(again.size(), 2);
  ASSERT_EQ(again[1].track.size(), 2);
  for (const TrackedPath& path : again[1].track) {
    // The old stream still owed the second agent its repath.
    EXPECT_EQ(path.blocked, path.ask.agent == 2);
    EXPECT_EQ(path.points, kPath.points);
    EXPECT_EQ(path.ask.request.start,
              path.blocked ? Vec3(3, 0, 0) : Vec3(10, 4, 0));
  }
  Hear(PathAnswer{2, 2, {}, kPath, /*repath=*/true});
  EXPECT_THAT(Events().Answers(), ElementsAre("2+:complete"));
}

TEST_F(Ledger, AnswersStaleRequestsItselfWhileTheServerIsAway) {
  Break();
  Break();
  ledger_.Flush({.asks = {{1, {}, 7}, {2}}});
  ledger_.Flush({.cancel = {2}, .asks = {{3, {}, 7}}});
  const EventLog<GameEvent> events = Events();
  EXPECT_THAT(events.Answers(), ElementsAre("1:superseded", "2:CANCELLED"));
  EXPECT_EQ(events.All<Disconnected>().size(), 1);

  ledger_.Open();
  Hear(TickDone{.revision = {5, 9}});
  EXPECT_FALSE(Events().All<Connected>().at(0).replaced);
}

TEST_F(Ledger, SendsAnyNumberOfPositions) {
  ledger_.Flush(
      {.positions = std::vector<AgentPosition>(100'000), .asks = {{1}}});
  size_t positions = 0;
  for (const Tick& message : Sent()) {
    positions += message.positions.size();
  }
  EXPECT_EQ(positions, 100'000);
  EXPECT_THAT(Events().Answers(), testing::IsEmpty());
}

TEST_F(Ledger, RefusesATickThatNoServerWouldTake) {
  ledger_.Flush({.edits = {RegisterShape{
                     "huge", Hull{std::vector<Vec3>(200'000, Vec3(1))}}},
                 .release = {9},
                 .asks = {{1}}});
  const EventLog<GameEvent> events = Events();
  EXPECT_THAT(events.All<TickDone>().at(0).status,
              IsInvalid("flush more often"));
  EXPECT_THAT(events.Answers(), ElementsAre("1:ABORTED"));
  EXPECT_EQ(Sent().at(0).release.at(0), 9);
  EXPECT_TRUE(ledger_.settled());
}

}  // namespace
}  // namespace airlane
