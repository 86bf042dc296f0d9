// The rules of ticks.proto, with one worker that a test can hold up.

#include "engine/runtime/ticks/tick_session.h"

#include <set>

#include "tests/support/event_log.h"
#include "tests/support/eventually.h"
#include "tests/support/jobs.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"
#include "tests/support/scenes.h"
#include "tests/support/walking.h"

namespace airlane {
namespace {

using absl::StatusCode;
using testing::ElementsAre;
using testing::IsEmpty;

const PathRequest kAcrossTheRoom{{5, 5, 5}, {5, 60, 5}};

AddObstacle BallAt(double y) { return {"ball", Sphere{2}, {{5, y, 5}}}; }

TickUpdates UpdatesOf(const std::vector<Edit>& edits,
                      bool all_or_nothing = false) {
  return {{edits.begin(), edits.end()}, all_or_nothing};
}

class Session : public testing::Test {
 protected:
  static constexpr size_t kCapacity = 64;

  Session() { Open(TwoRooms()); }
  ~Session() override { stuck_.released.Open(); }

  void Open(const MapPtr& map) {
    world_ = std::make_shared<LiveWorld>(WorldSettings{"w"}, MapInfo(),
                                         Snapshot(map), maps_, executor_,
                                         Observer::None());
    session_ = std::make_unique<TickSession>(world_, pool_, executor_,
                                             Observer::None(), [] {});
  }

  void HoldTheWorker() {
    ASSERT_THAT(pool_.Submit(stuck_, 1, {}), IsOk());
    stuck_.started.Wait();
  }

  void Send(Tick tick) {
    session_->Take(std::move(tick), NeverInterrupt);
    log_.Append(session_->Advance());
  }

  absl::StatusOr<EditResult> ApplyElsewhere(const Edit& edit) {
    return world_->Apply({std::span(&edit, 1)}, NeverInterrupt);
  }

  void Settle() {
    stuck_.released.Open();
    ASSERT_TRUE(Eventually([&] {
      log_.Append(session_->Advance());
      return session_->idle();
    }));
  }

  StuckJob stuck_;
  MapStore maps_{nullptr, 0};
  Executor executor_;
  WorkerPool pool_{{.workers = 1, .max_queue = kCapacity}};
  LiveWorldPtr world_;
  std::unique_ptr<TickSession> session_;
  EventLog<TickEvent> log_;
};

TEST_F(Session, RequestsSeeTheirOwnTicksUpdatesAndNoLaterOnes) {
  HoldTheWorker();
  Send({.number = 7,
        .updates = UpdatesOf({Door()}),
        .asks = {{1, kThroughTheDoor}}});
  Send({.number = 8,
        .updates = UpdatesOf({RemoveObstacle{"door"}}),
        .asks = {{2, kThroughTheDoor}}});
  Settle();
  EXPECT_THAT(log_.Answers(), ElementsAre("1:unreachable", "2:complete"));
  EXPECT_EQ(log_.All<TickDone>().at(0).number, 7);
  EXPECT_EQ(log_.All<PathAnswer>().at(0).revision,
            (Revision{world_->epoch(), 1}));
}

class Openings : public Session {
 protected:
  void AwaitAnswers(size_t count) {
    ASSERT_TRUE(Eventually([&] {
      log_.Append(session_->Advance());
      return log_.Answers().size() >= count;
    }));
  }
};

TEST_F(Openings, ASealedAgentHearsOfOneAndGetsItsRepathFromWhereItIs) {
  Send({.updates = UpdatesOf({Door(), BallAt(50)}),
        .asks = {{1, kThroughTheDoor, 11, 0, Tracking::kNotify},
                 {2, kThroughTheDoor, 12, 0, Tracking::kRepath},
                 {3, kThroughTheDoor, 13, 0, Tracking::kRepath},
                 {4, kThroughTheDoor, 14}}});
  AwaitAnswers(4);
  Send({.updates = UpdatesOf({BallAt(40)}),
        .release = {13},
        .positions = {{12, {9, 9, 9}}}});
  Send({.updates = UpdatesOf({RemoveObstacle{"door"}})});
  AwaitAnswers(5);
  EXPECT_EQ(log_.Answers().back(), "2+:complete");
  EXPECT_EQ(log_.All<PathAnswer>().back().path->points[0], Vec3(9));
  const auto told = [&](RequestId id, AgentId agent) {
    return testing::FieldsAre(id, agent, Revision{world_->epoch(), 3});
  };
  EXPECT_THAT(log_.All<PathOpened>(), ElementsAre(told(1, 11), told(2, 12)));
}

TEST_F(Openings, OnlyAMuchShorterRouteIsToldOf) {
  const PathRequest round_the_fence{{5, 5, 5}, {5, 20, 5}};
  const PathRequest beyond_it{{5, 20, 5}, {60, 5, 5}};
  const PathRequest past_its_end{{5, 5, 38}, {5, 20, 38}};
  Send(
      {.updates = UpdatesOf({BoxObstacle("fence", {-1, 12, -1}, {31, 13, 40})}),
       .asks = {{1, beyond_it, 11, 0, Tracking::kRepath},
                {2, past_its_end, 12, 0, Tracking::kRepath},
                {3, round_the_fence, 13, 0, Tracking::kRepath}}});
  AwaitAnswers(3);
  Send({.updates = UpdatesOf({RemoveObstacle{"fence"}})});
  AwaitAnswers(4);
  EXPECT_EQ(log_.Answers().back(), "3+:complete");
  EXPECT_EQ(log_.All<PathAnswer>().back().path->length, 15);
  EXPECT_EQ(log_.All<PathOpened>().size(), 1);
}

TEST_F(Openings, ANewStreamTellsOfOneThatTheLastMissed) {
  Send({.track = {{.ask = {1, kThroughTheDoor, 11, 0, Tracking::kRepath},
                   .points = {},
                   .unreachable = true}}});
  AwaitAnswers(1);
  EXPECT_THAT(log_.Answers(), ElementsAre("1+:complete"));
  EXPECT_EQ(log_.All<PathOpened>().size(), 1);
}

TEST_F(Session, AWrongUpdateOrPositionIsRefusedAlone) {
  TickUpdates updates =
      UpdatesOf({MoveObstacle{"smoke"}, Door(), MoveZone{"fog"}});
  updates.edits.insert(updates.edits.begin() + 1,
                       absl::InvalidArgumentError("unreadable"));
  Send({.updates = updates, .asks = {{1, kThroughTheDoor}}});
  Send({.updates = UpdatesOf({MoveObstacle{"smoke"}}),
        .asks = {{2, kThroughTheDoor}}});
  Send({.positions = {{4, Vec3(NAN)}}, .asks = {{3, kThroughTheDoor}}});
  Settle();
  EXPECT_THAT(log_.Answers(),
              ElementsAre("1:unreachable", "2:unreachable", "3:unreachable"));
  const std::vector<TickDone> ticks = log_.All<TickDone>();
  const auto refusal = [](size_t index, StatusCode code, const char* cause) {
    return testing::FieldsAre(index, Fails(code, cause));
  };
  EXPECT_THAT(
      ticks.at(0).refused,
      ElementsAre(refusal(0, StatusCode::kNotFound, "smoke"),
                  refusal(1, StatusCode::kInvalidArgument, "unreadable"),
                  refusal(3, StatusCode::kNotFound, "fog")));
  EXPECT_THAT(ticks.at(0).status, Fails(StatusCode::kNotFound, "update 0"));
  EXPECT_TRUE(ticks.at(0).applied);
  EXPECT_FALSE(ticks.at(1).applied);
  EXPECT_EQ(ticks.at(1).refused.size(), 1);
  EXPECT_EQ(ticks.at(1).revision.number, 1);
  EXPECT_THAT(ticks.at(2).status, IsInvalid("agent 4"));
}

TEST_F(Session, AnAllOrNothingTickRefusesItsRequestsAndTheStreamGoesOn) {
  Send({.updates = UpdatesOf({Door(), MoveObstacle{"nobody"}}, true),
        .asks = {{1, kThroughTheDoor}}});
  Send({.updates = UpdatesOf({}, true),
        .positions = {{4, Vec3(NAN)}},
        .asks = {{2, kThroughTheDoor}}});
  Send(
      {.asks = {
           {.id = 3, .request = kThroughTheDoor, .tracking = Tracking::kNotify},
           {4, {Vec3(NAN)}},
           {5, kThroughTheDoor},
           {5, kThroughTheDoor}}});
  Settle();
  EXPECT_THAT(log_.Answers(),
              testing::UnorderedElementsAre(
                  "1:ABORTED", "2:ABORTED", "3:INVALID_ARGUMENT", "4:invalid",
                  "5:complete", "5:INVALID_ARGUMENT"));
  const std::vector<TickDone> ticks = log_.All<TickDone>();
  EXPECT_THAT(ticks.at(0).status, Fails(StatusCode::kNotFound, "update 1"));
  EXPECT_FALSE(ticks.at(0).applied);
  EXPECT_THAT(ticks.at(1).status, IsInvalid("agent 4"));
}

TEST_F(Session, AWalkIsAnsweredButNotTracked) {
  Open(BakeYard(Yard()));
  const PathRequest walk = WalkBetween({2, 0, 10}, {18, 0, 10});
  Send({.asks = {{1, walk},
                 {.id = 2,
                  .request = walk,
                  .agent = 7,
                  .tracking = Tracking::kNotify}}});
  Settle();
  EXPECT_THAT(log_.Answers(), testing::UnorderedElementsAre(
                                  "1:complete", "2:INVALID_ARGUMENT"));
}

TEST_F(Session, ANewRequestTakesItsAgentsPlaceAndPriorityGoesFirst) {
  HoldTheWorker();
  Send({.asks = {{1, kThroughTheDoor, 0},
                 {2, kThroughTheDoor, 1},
                 {3, kThroughTheDoor}}});
  Send({.asks = {{4, kThroughTheDoor, 0}, {5, kThroughTheDoor, 2, 9}}});
  EXPECT_EQ(pool_.load().queued_tasks, 4);
  Settle();
  EXPECT_THAT(log_.Answers(),
              ElementsAre("1:superseded", "5:complete", "4:complete",
                          "2:complete", "3:complete"));
}

TEST_F(Session, AnUrgentRequestPushesOutTheLastOfTheLeastUrgent) {
  HoldTheWorker();
  Tick tick;
  for (RequestId id = 1; id <= kCapacity / 2; ++id) {
    tick.asks.push_back({id, kThroughTheDoor, id});
  }
  Send(std::move(tick));
  Send({.asks = {{100, kThroughTheDoor, 100, 1},
                 {101, kThroughTheDoor, 101},
                 {102, {Vec3(NAN)}, 1}}});
  EXPECT_THAT(log_.Answers(),
              ElementsAre("102:invalid", "32:RESOURCE_EXHAUSTED",
                          "101:RESOURCE_EXHAUSTED"));
  log_ = {};
  Settle();
  EXPECT_EQ(log_.Answers().at(0), "100:complete");
  EXPECT_EQ(log_.Answers().at(1), "1:complete");
}

TEST_F(Session, CancellingReleasingAndEndingFreeTheQueue) {
  HoldTheWorker();
  Send({.asks = {{1, kThroughTheDoor},
                 {2, kThroughTheDoor, 7},
                 {3, kThroughTheDoor, 8}}});
  Send({.cancel = {1, 99}, .release = {7, 99}});
  EXPECT_THAT(log_.Answers(), ElementsAre("1:CANCELLED", "2:CANCELLED"));
  EXPECT_EQ(pool_.load().queued_tasks, 1);
  session_.reset();
  EXPECT_EQ(pool_.load().queued_tasks, 0);
}

TEST_F(Session, AnAgentThatAsksFasterThanItsSearchRunsStillGetsPaths) {
  Open(Cluttered());
  Send({.updates = UpdatesOf({DetourWall()})});
  RequestId asked = 0;
  size_t answered = 0;
  int paths = 0;
  const auto count = [&] {
    for (const PathAnswer& answer : log_.All<PathAnswer>()) {
      ++answered;
      paths += answer.path.value().status == PathStatus::kComplete ? 1 : 0;
    }
    log_.events.clear();
  };
  // With no pause, every search is still running when the next request comes.
  for (; paths < 5 && asked < 5'000'000; count()) {
    Send({.asks = {{++asked, kDetour, 1}}});
  }
  EXPECT_GE(paths, 5);
  Settle();
  count();
  EXPECT_EQ(answered, asked);
}

TEST_F(Session, UnderOverloadEveryAgentGetsItsTurn) {
  Open(Cluttered());
  Send({.updates = UpdatesOf({DetourWall()})});
  constexpr AgentId kAgents = kCapacity + 8;
  std::set<AgentId> served;
  size_t refused = 0;
  RequestId asked = 0;
  HoldTheWorker();
  EXPECT_TRUE(Eventually([&] {
    Tick tick;
    for (AgentId agent = 0; agent < kAgents; ++agent) {
      tick.asks.push_back({++asked,
                           {.start = kDetour.start,
                            .goal = kDetour.goal,
                            .max_expansions = 300},
                           agent});
    }
    Send(std::move(tick));
    stuck_.released.Open();
    for (const PathAnswer& answer : std::exchange(log_, {}).All<PathAnswer>()) {
      refused += absl::IsResourceExhausted(answer.path.status()) ? 1U : 0U;
      if (answer.path.ok() && answer.path->status != PathStatus::kSuperseded) {
        served.insert(answer.agent.value_or(0));
      }
    }
    return served.size() == kAgents;
  }));
  EXPECT_GE(refused, kAgents - kCapacity / 2);
}

TEST_F(Session, ABlockedPathIsReportedOnceAndReplacedFromWhereTheAgentIs) {
  Send({.asks = {{1, kAcrossTheRoom, 1, 0, Tracking::kRepath},
                 {2, kAcrossTheRoom, 2, 0, Tracking::kNotify},
                 {3, kAcrossTheRoom, 3, 0, Tracking::kNotify},
                 {4, kAcrossTheRoom, 4}}});
  Settle();
  log_ = {};
  Send({.updates = UpdatesOf({BallAt(10)}),
        .release = {3},
        .positions = {{1, {5, 20, 5}}, {2, {5, 20, 5}}}});
  EXPECT_THAT(log_.All<PathBlocked>(), IsEmpty());

  // Another client's update counts too.
  ASSERT_THAT(ApplyElsewhere(MoveObstacle{"ball", {5, 40, 5}}), IsOk());
  Settle();
  const std::vector<PathBlocked> blocked = log_.All<PathBlocked>();
  ASSERT_EQ(blocked.size(), 2);
  EXPECT_EQ(blocked[1].agent, 2);
  EXPECT_EQ(blocked[1].blockage, (Blockage{0, "ball"}));
  EXPECT_EQ(blocked[1].revision.number, 2);
  ASSERT_THAT(log_.Answers(), ElementsAre("1+:complete"));
  const Path repath = log_.All<PathAnswer>()[0].path.value();
  EXPECT_EQ(repath.points.front(), Vec3(5, 20, 5));
  EXPECT_TRUE(Oracle(*world_->snapshot()).IsFlyable(repath.points, 0));

  log_ = {};
  Send({.updates = UpdatesOf({MoveObstacle{"ball", kAcrossTheRoom.goal}})});
  Settle();
  EXPECT_EQ(log_.All<PathBlocked>().size(), 1);
  EXPECT_THAT(log_.Answers(), ElementsAre("1+:goal_blocked"));
}

TEST_F(Session, RepathsWaitForAReaderAndForRoomAndAreNeverRefused) {
  constexpr AgentId kAgents = 5 * kCapacity;
  Tick tick;
  for (AgentId agent = 0; agent < kAgents; ++agent) {
    tick.track.push_back({{agent, kAcrossTheRoom, agent, 0, Tracking::kRepath},
                          {kAcrossTheRoom.start, kAcrossTheRoom.goal},
                          /*blocked=*/agent == 0});
  }
  HoldTheWorker();
  session_->Take(std::move(tick), NeverInterrupt);
  ASSERT_THAT(ApplyElsewhere(BallAt(30)), IsOk());
  log_.Append(session_->Advance(/*may_repath=*/false));
  EXPECT_EQ(log_.All<PathBlocked>().size(), kAgents - 1);
  EXPECT_EQ(pool_.load().queued_tasks, 0);

  // These fill the world's share of the queue, and push the repaths out.
  log_.Append(session_->Advance());
  ASSERT_GT(pool_.load().queued_tasks, 0);
  Tick urgent;
  for (RequestId id = 1000; id < 1000 + kCapacity / 2; ++id) {
    urgent.asks.push_back(
        {.id = id, .request = kThroughTheDoor, .priority = 1});
  }
  Send(std::move(urgent));
  Settle();
  EXPECT_THAT(log_.Answers(),
              testing::AllOf(testing::SizeIs(kAgents + kCapacity / 2),
                             testing::Each(testing::EndsWith(":complete"))));
}

TEST_F(Session, APathThatIsStaleWhenItIsFoundIsReportedAtOnce) {
  HoldTheWorker();
  Send({.asks = {{1, kAcrossTheRoom, 1, 0, Tracking::kRepath}}});
  Send({.updates = UpdatesOf({BallAt(30)})});
  Settle();
  EXPECT_THAT(log_.Answers(), ElementsAre("1:complete", "1+:complete"));
  EXPECT_EQ(log_.All<PathBlocked>().size(), 1);
}

TEST_F(Session, AnOldGoalIsNotRepathedOnceANewerRequestIsAnswered) {
  Send({.asks = {{1, kAcrossTheRoom, 1, 0, Tracking::kRepath}}});
  Settle();
  session_->Take({.asks = {{2, kThroughTheDoor, 1}}}, NeverInterrupt);
  ASSERT_THAT(ApplyElsewhere(BallAt(50)), IsOk());
  Settle();
  EXPECT_THAT(log_.Answers(), ElementsAre("1:complete", "2:complete"));
}

TEST_F(Session, ARestoredPathIsCheckedAndThenTracked) {
  const auto along = [](RequestId id, const std::vector<Vec3>& points) {
    return TrackedPath{{id, kAcrossTheRoom, id, 0, Tracking::kNotify}, points};
  };
  Send({.track = {along(1, {{5, 5, 5}, {5, 60, 5}}),
                  along(2, {{5, 5, 5}, {60, 5, 5}}), along(3, {})}});
  Send({.updates = UpdatesOf({BallAt(30)})});
  const std::vector<PathBlocked> blocked = log_.All<PathBlocked>();
  ASSERT_EQ(blocked.size(), 2);
  EXPECT_EQ(blocked[0].blockage.obstacle, "");
  EXPECT_EQ(blocked[1].id, 1);
  EXPECT_THAT(log_.Answers(), ElementsAre("3:INVALID_ARGUMENT"));
}

TEST_F(Session, ATickWaitsForItsLeastRevision) {
  Send({.min_revision = {0, 1}, .asks = {{1, kThroughTheDoor}}});
  EXPECT_FALSE(session_->ready());
  ASSERT_THAT(ApplyElsewhere(Door()), IsOk());
  Settle();
  EXPECT_THAT(log_.Answers(), ElementsAre("1:unreachable"));
}

}  // namespace
}  // namespace airlane
