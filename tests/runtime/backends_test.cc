#include "tests/runtime/backends.h"

#include <atomic>

#include "engine/search/pathfinder.h"
#include "engine/spatial/surveyor.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

using absl::StatusCode;
using testing::ElementsAre;

TEST_P(Backends, AnAgentBehindADoorGetsItsPathWhenThatOpens) {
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

TEST_P(Backends, AStreamThatFallsBehindSkipsStalePoses) {
  constexpr size_t kTicks = 200;
  Host("vast", BakeIn(Vec3(600)));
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

TEST_P(Backends, PlaysSeveralWorldsAtOnce) {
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
}

TEST_P(Backends, AWrongUpdateIsLeftOutUnlessTheLinkAsksForAllOrNothing) {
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

TEST_P(Backends, ACallCanWaitForARevisionAndCheckARoute) {
  const Route route{
      client().FindPath("w", kThroughTheDoor).value().value.points};
  const Route ghost{route.points, {}, {{"door"}}};
  WorldLink& link = loop_.Join("w");
  link.Update(Door());
  link.Flush();  // The next call may well arrive first.
  const auto [verdicts, shut] =
      client().CheckPaths("w", std::vector{route, ghost}, {0, 1}).value();
  EXPECT_EQ(verdicts.at(0).value_or(Blockage()).obstacle, "door");
  EXPECT_EQ(verdicts.at(1), std::nullopt);
  EXPECT_THAT(client().CheckPaths("w", std::vector{route, Route()}),
              IsInvalid("route 1"));
  EXPECT_THAT(client().FindPath("w", kThroughTheDoor, {shut.epoch + 1, 0}),
              Fails(StatusCode::kFailedPrecondition, "epoch"));
}

TEST_P(Backends, PathsAreThoseOfTheEngineItself) {
  World twin(TwoRooms());
  const AddObstacle ball{"ball", Sphere{3}, {{20, 20, 20}}};
  ASSERT_THAT(twin.Apply(ball), IsOk());
  ASSERT_THAT(client().Apply("w", ball), IsOk());
  PathRequest request = kThroughTheDoor;
  request.margin = 1;
  request.goal_tolerance = 2;
  request.max_expansions = 5000;
  request.allow_partial = true;
  const Stamped<Path> reply = client().FindPath("w", request).value();
  EXPECT_TRUE(SameAnswer(reply.value, Find(twin, request)));
  EXPECT_EQ(reply.revision.number, 1);

  const GroupRequest group{{{5, 5, 5}, {6, 5, 5}}, request};
  const std::vector<Path> members =
      client().FindGroupPaths("w", group).value().value;
  EXPECT_TRUE(SameAnswer(
      members.at(0), Pathfinder().FindGroup(*twin.snapshot(), group)->at(0)));
}

TEST_P(Backends, AWrongItemFailsAloneInABatchAndFailsASingleCall) {
  const PathRequest wrong{.margin = -1};
  EXPECT_THAT(client().FindPath("w", wrong), IsInvalid("margin"));
  const auto paths = client()
                         .FindPaths("w", std::vector{wrong, kThroughTheDoor})
                         .value()
                         .value;
  EXPECT_EQ(paths.at(0).status, PathStatus::kInvalid);
  EXPECT_EQ(paths.at(1).status, PathStatus::kComplete);

  const Cast cast{.from = {5, 5, 5}, .to = {60, 5, 5}};
  const Cast lost{.from = Vec3(NAN)};
  EXPECT_TRUE(client().Query("w", cast).value().value.hit);
  EXPECT_THAT(client().Query("w", lost), IsInvalid("from"));
  const auto answers =
      client()
          .QueryBatch("w", std::vector<SpatialQuery>{lost, cast})
          .value()
          .value;
  EXPECT_THAT(answers, ElementsAre(IsInvalid("from"), IsOk()));

  EXPECT_THAT(client().FindPath("nowhere", kThroughTheDoor),
              Fails(StatusCode::kNotFound, "nowhere"));
  EXPECT_THAT(client().FindPaths(
                  "w", std::vector<PathRequest>(limits::kPathsPerBatch + 1)),
              IsInvalid("at most"));
  EXPECT_TRUE(client().FindPaths("w", {}).value().value.empty());
}

TEST_P(Backends, CallbacksComeAndMayMakeBlockingCalls) {
  std::atomic<int> replies = 0;
  client().FindPathsAsync(
      "w", std::vector{kThroughTheDoor}, [&](const Client::PathsReply& reply) {
        EXPECT_EQ(reply.value().value.at(0).status, PathStatus::kComplete);
        EXPECT_THAT(client().Apply("w", Door()), IsOk());
        EXPECT_EQ(client().FindPath("w", kThroughTheDoor).value().value.status,
                  PathStatus::kUnreachable);
        ++replies;
      });
  Swarm swarm{.time_step = 0.1};
  swarm.agents.push_back({Vec3(10), Vec3(0), {1, 0, 0}, 0.5, 5});
  client().AvoidAsync("w", swarm, [&](const Client::VelocitiesReply& reply) {
    EXPECT_THAT(reply.value().value, ElementsAre(Vec3(1, 0, 0)));
    ++replies;
  });
  client().AvoidAsync(
      "nowhere", swarm, [&](const Client::VelocitiesReply& reply) {
        EXPECT_THAT(reply, Fails(StatusCode::kNotFound, "nowhere"));
        ++replies;
      });
  EXPECT_TRUE(PlayUntil([&] { return replies == 3; }));
}

TEST_P(Backends, MapsAndWorldsComeAndGo) {
  Level level;
  level.solids.push_back(BoxBetween(Vec3(4), Vec3(6)));
  const MapInfo baked =
      client()
          .BakeMap("cube", level, {.bounds = Aabb{Vec3(0), Vec3(10)}})
          .value();
  EXPECT_EQ(baked.bounds.hi, Vec3(10));
  EXPECT_EQ(client().GetMap("cube").value().content_hash, baked.content_hash);
  EXPECT_EQ(client().ListMaps().value().size(), 2);
  EXPECT_THAT(DecodeAirmap(client().DownloadMap("cube").value()), IsOk());
  EXPECT_THAT(client().UploadMap("junk", "junk"), IsInvalid("airmap"));

  ASSERT_THAT(client().CreateWorld("a", "cube"), IsOk());
  EXPECT_THAT(client().CreateWorld("a", "cube"),
              Fails(StatusCode::kAlreadyExists, "a"));
  EXPECT_THAT(client().DeleteMap("cube"),
              Fails(StatusCode::kFailedPrecondition, "in use"));
  const AddObstacle rock{"rock", Sphere{1}, {Vec3(2)}};
  const AddZone fog{"fog", Sphere{1}, {Vec3(8)}, {"fog"}};
  ASSERT_THAT(client().ApplyBatch("a", std::vector<Edit>{rock, fog}), IsOk());
  EXPECT_THAT(client().Apply("a", rock),
              Fails(StatusCode::kAlreadyExists, "rock"));
  EXPECT_EQ(client().CloneWorld("b", "a").value().obstacle_count, 1);
  EXPECT_THAT(client().ListObstacles("b").value().value, ElementsAre(rock));
  EXPECT_THAT(client().ListZones("b").value().value, ElementsAre(fog));
  EXPECT_EQ(client().ListWorlds().value().size(), 3);

  EXPECT_EQ(client().DeleteWorld("a").value().number, 1);
  ASSERT_THAT(client().DeleteWorld("b"), IsOk());
  EXPECT_THAT(client().DeleteMap("cube"), IsOk());
  EXPECT_THAT(client().GetWorld("a"), Fails(StatusCode::kNotFound, "a"));
}

TEST_P(Backends, ABlockedPathIsRepairedFromWhereItsAgentIs) {
  WorldLink& link = loop_.Join("w");
  link.Ask({.request = {{5, 5, 5}, {5, 60, 5}},
            .agent = 7,
            .tracking = Tracking::kRepath});
  link.Flush();
  Await<PathAnswer>(link);
  link.Report(7, {5, 20, 5});
  link.Update(AddObstacle{"ball", Sphere{2}, {{5, 40, 5}}});
  link.Flush();
  const EventLog<GameEvent> log = Await<PathAnswer>(link);
  EXPECT_EQ(log.All<PathBlocked>().at(0).blockage.obstacle, "ball");
  ASSERT_THAT(log.Answers(), ElementsAre("1+:complete"));
  EXPECT_EQ(log.All<PathAnswer>()[0].path->points.front(), Vec3(5, 20, 5));
}

TEST_P(Backends, ALaterRequestSupersedesAnAgentsEarlierOne) {
  Host("clutter", Cluttered());
  WorldLink& link = loop_.Join("clutter");
  link.Update(DetourWall());
  link.Ask({.request = kDetour, .agent = 1});
  link.Ask({.request = {kDetour.start, kDetour.start + 1.0}, .agent = 1});
  link.Flush();
  EXPECT_THAT(Await<PathAnswer>(link, 2).Answers(),
              ElementsAre("1:superseded", "2:complete"));
}

TEST_P(Backends, ALinkCarriesOnInAWorldThatIsMadeAnew) {
  WorldLink& link = loop_.Join("w");
  EXPECT_FALSE(Await<Connected>(link).All<Connected>().at(0).replaced);
  ASSERT_THAT(client().DeleteWorld("w"), IsOk());
  EXPECT_THAT(Await<Disconnected>(link).All<Disconnected>().at(0).status,
              Fails(StatusCode::kNotFound, "w"));
  link.Update(Door());
  link.Ask({.request = kThroughTheDoor});
  link.Flush();
  ASSERT_THAT(client().CreateWorld("w", "w"), IsOk());
  const EventLog<GameEvent> log = Await<PathAnswer>(link);
  EXPECT_TRUE(log.All<Connected>().at(0).replaced);
  EXPECT_THAT(log.Answers(), ElementsAre("1:unreachable"));
}

TEST_P(Backends, ObstaclesAndLeasesExpire) {
  AddObstacle smoke = Door();
  smoke.time_to_live = std::chrono::milliseconds(20);
  ASSERT_THAT(client().Apply("w", smoke), IsOk());
  ASSERT_THAT(
      client().CloneWorld("brief", "w", true, std::chrono::milliseconds(20)),
      IsOk());
  EXPECT_TRUE(PlayUntil([&] {
    return client().GetWorld("w").value().obstacle_count == 0 &&
           !client().GetWorld("brief").ok();
  }));
}

}  // namespace
}  // namespace airlane
