// One agent at a time: its orders, events and reports.

#include "engine/bake/bake.h"
#include "gmock/gmock.h"
#include "tests/support/crowds.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

using Kind = AgentEvent::Kind;
using testing::ElementsAre;
using testing::HasSubstr;

const AgentOptions kBat{.radius = 0.5, .max_speed = 12, .max_acceleration = 40};

class Orders : public testing::Test {
 protected:
  double NearestTo(const Vec3& point) const {
    double least = kInfinity;
    for (const Vec3& each : run_.track(0)) {
      least = std::min(least, glm::distance(each, point));
    }
    return least;
  }

  World world_{TwoRooms({0.5})};
  CrowdRun run_{world_};
};

TEST_F(Orders, AnAgentArrivesAtItsGoalAndHoversFacingItsWay) {
  run_.Add({5, 5, 5}, kBat, MoveTo{{60, 5, 5}});
  const double length = Find(world_, {{5, 5, 5}, {60, 5, 5}}).length;
  EXPECT_LT(run_.RunUntilAllArrive(30), 1.15 * length / 12);
  EXPECT_LT(glm::distance(run_.position(0), {60, 5, 5}), 0.5);
  run_.RunFor(2);
  EXPECT_LT(glm::distance(run_.position(0), {60, 5, 5}), 0.01);
  EXPECT_EQ(run_.pose(0).velocity, Vec3(0));
  EXPECT_GT(glm::dot(run_.pose(0).facing, UnitOrZero(Vec3(26, -23, -23))), 0.9);
  EXPECT_THAT(run_.EventsOf(0), ElementsAre(Kind::kArrived));
}

TEST_F(Orders, DefaultsNeedNoTuningEvenWithARadiusOfZero) {
  World world(TwoRooms());
  CrowdRun run(world);
  run.Add({5, 5, 5}, {}, MoveTo{{60, 5, 5}});
  EXPECT_LT(run.RunUntilAllArrive(30), 30);
}

TEST_F(Orders, AShutDoorFailsTheOrderUntilItOpens) {
  run_.Add({5, 5, 5}, kBat, MoveTo{{60, 5, 5}});
  run_.RunFor(1);
  world_.Apply(Door()).value();
  run_.RunFor(3);
  ASSERT_THAT(run_.EventsOf(0), ElementsAre(Kind::kFailed));
  EXPECT_EQ(run_.events()[0].status, PathStatus::kUnreachable);
  EXPECT_EQ(run_.events()[0].failure.value().name, Door().name);
  world_.Apply(RemoveObstacle{Door().name}).value();
  run_.RunUntilAllArrive(30);
  EXPECT_THAT(run_.EventsOf(0),
              ElementsAre(Kind::kFailed, Kind::kMovingAgain, Kind::kArrived));
}

TEST_F(Orders, AnAgentThatTheGameHoldsStillIsStuckUntilItMoves) {
  run_.Add({5, 5, 5}, kBat, MoveTo{{25, 5, 5}});
  for (int tick = 0; tick < 90; ++tick) {
    run_.Apply(PlaceAgent{0, {5, 5, 5}, Vec3(0)});
    run_.Tick();
  }
  EXPECT_THAT(run_.EventsOf(0), ElementsAre(Kind::kStuck));
  run_.RunUntilAllArrive(30);
  EXPECT_THAT(run_.EventsOf(0),
              ElementsAre(Kind::kStuck, Kind::kMovingAgain, Kind::kArrived));
}

TEST_F(Orders, ATeleportedAgentGoesOnFromItsNewPlace) {
  run_.Add({5, 5, 5}, kBat, MoveTo{{25, 5, 5}});
  run_.RunFor(0.5);
  run_.Apply(PlaceAgent{.agent = 0, .position = {60, 5, 5}, .teleport = true});
  EXPECT_LT(run_.RunUntilAllArrive(12), 12);
  EXPECT_LT(NearestTo({32, 30, 30}), 4);
}

TEST_F(Orders, ANewOrderOnEveryTickDoesNotSlowAnAgent) {
  run_.Add({5, 5, 5}, kBat);
  while (run_.seconds() < 2.2) {
    run_.Apply(OrderAgent{0, MoveTo{{25, 5, 5}}});
    run_.Tick();
  }
  EXPECT_LT(glm::distance(run_.position(0), {25, 5, 5}), 0.1);
}

TEST_F(Orders, OneLongStepIsNotTakenForAStall) {
  const SnapshotPtr snapshot = world_.snapshot();
  Crowd crowd;
  ASSERT_TRUE(crowd.Apply(*snapshot, AddAgent{0, {5, 5, 5}, kBat}).ok());
  ASSERT_TRUE(crowd.Apply(*snapshot, OrderAgent{0, MoveTo{{5, 60, 60}}}).ok());
  for (const double seconds : {0.03, 3.0, 0.03}) {
    EXPECT_THAT(crowd.Step(*snapshot, seconds).value().events,
                testing::IsEmpty());
  }
}

TEST_F(Orders, APatrolVisitsItsPointsInOrderAndStartsAgain) {
  const std::vector<Vec3> points = {{10, 10, 10}, {50, 30, 30}, {10, 50, 10}};
  run_.Add({5, 5, 5}, kBat, Patrol{points});
  run_.RunUntil([&] { return run_.events().size() == 5; }, 60);
  for (size_t i = 0; i < 5; ++i) {
    EXPECT_EQ(run_.events().at(i).kind, Kind::kPassedPoint);
    EXPECT_EQ(run_.events().at(i).index, i % 3);
    EXPECT_LT(NearestTo(points[i % 3]), 1);
  }
}

TEST_F(Orders, TheyTakeAPathRequestsOptions) {
  world_.Apply(Door()).value();
  world_.Apply(AddZone{"fire", Sphere{6}, {{48, 32, 32}}, {"hot"}}).value();
  run_.Add({5, 32, 32}, kBat, MoveTo{{60, 32, 32}},
           {.ignore = {{Door().name}},
            .forbidden_zones = {"hot"},
            .via = {{10, 50, 10}}});
  run_.RunUntilAllArrive(30);
  EXPECT_THAT(run_.EventsOf(0),
              ElementsAre(Kind::kPassedPoint, Kind::kArrived));
  EXPECT_LT(NearestTo({10, 50, 10}), 1);
  EXPECT_GE(NearestTo({48, 32, 32}), 6.5);
}

TEST_F(Orders, AWandererKeepsMovingWithinItsRange) {
  const Vec3 center(25, 10, 10);
  run_.Add(center, kBat, Wander{center, 8});
  run_.RunFor(20);
  EXPECT_GT(LengthOf(run_.track(0)), 100);
  for (const Vec3& point : run_.track(0)) {
    ASSERT_LT(glm::distance(point, center), 10);
  }
  run_.Apply(OrderAgent{0, Stop()});
  run_.RunFor(0.5);
  EXPECT_EQ(run_.pose(0).velocity, Vec3(0));
  EXPECT_EQ(run_.pose(0).state, AgentState::kIdle);
}

TEST_F(Orders, AFollowerKeepsItsDistanceFromABodyAndAnotherFromIt) {
  run_.Add({60, 5, 5}, kBat, Follow{.body = "player", .distance = 3});
  run_.Add({60, 9, 5}, kBat, Follow{.agent = 0, .distance = 2});
  run_.Tick();
  EXPECT_THAT(run_.events().at(0).message,
              HasSubstr("body to follow does not exist"));
  Vec3 player(5, 5, 5);
  for (int tick = 0; tick < 450; ++tick) {
    player.z += 0.1;
    world_.Apply(SetBody{"player", Capsule{0.4, 1}, {player}}).value();
    run_.Tick();
  }
  EXPECT_EQ(run_.CountIn(AgentState::kArrived), 2);
  EXPECT_NEAR(glm::distance(run_.position(0), player), 3, 0.5);
  EXPECT_NEAR(glm::distance(run_.position(1), run_.position(0)), 2, 0.5);
}

TEST_F(Orders, AnAgentGoesRoundAStillBodyAndStopsAtOneOnItsGoal) {
  world_.Apply(SetBody{"crate", Cuboid{{2, 8, 8}}, {{12, 20, 20}}}).value();
  world_.Apply(SetBody{"statue", Sphere{2}, {{24, 20, 20}}}).value();
  run_.Add({3, 20, 20}, kBat, MoveTo{{24, 20, 20}});
  EXPECT_LT(run_.RunUntilAllArrive(10), 10);
  EXPECT_NEAR(NearestTo({24, 20, 20}), 2.55, 0.05);
}

TEST_F(Orders, AnAgentThatStartsInAFloorOrAnObstacleGetsOut) {
  Level level;
  AddQuad(level, {0, 4, 0}, {0, 0, 32}, {32, 0, 0});
  World world(BakeIn(Vec3(32), level, {0.5}));
  world.Apply(AddObstacle{"rock", Sphere{10}, {{20, 16, 20}}}).value();
  CrowdRun run(world);
  for (const Vec3& start :
       {Vec3(3, 4, 3), Vec3(6, 3.999, 3), Vec3(20, 16.5, 20)}) {
    run.Add(start, kBat, MoveTo{{start.x, 28, 4}});
  }
  EXPECT_LT(run.RunUntilAllArrive(10), 10);
}

TEST_F(Orders, AWrongCommandIsRefusedWithItsCauseAndChangesNothing) {
  run_.Add({5, 5, 5}, kBat, MoveTo{{25, 5, 5}});
  const std::vector<std::pair<AgentCommand, std::string>> wrong = {
      {AddAgent{0, Vec3(NAN)}, "position"},
      {AddAgent{0, Vec3(1), {.radius = 9}}, "radius"},
      {AddAgent{0, Vec3(1), {.max_speed = 0}}, "max_speed"},
      {AddAgent{0, Vec3(1), {.locomotion = Locomotion::kWalk}}, "walker"},
      {OrderAgent{7, Stop()}, "no agent 7"},
      {OrderAgent{0, Follow{}}, "either a body or an agent"},
      {OrderAgent{0, Follow{.agent = 0}}, "itself"},
      {OrderAgent{0, Patrol{{Vec3(1)}}}, "two points"},
      {OrderAgent{0, Wander{}}, "distance"},
      {OrderAgent{0, MoveTo{}, {.margin = -1}}, "margin"},
      {OrderAgent{0, MoveTo{}, {}, 1}, "first_point"},
      {PlaceAgent{0, Vec3(1), Vec3(kInfinity)}, "velocity"}};
  for (const auto& [command, cause] : wrong) {
    EXPECT_THAT(std::string(run_.Try(command).message()), HasSubstr(cause));
  }
  EXPECT_LT(run_.RunUntilAllArrive(5), 5);
}

TEST(Walkers, CrossADoorwayBothWaysAndGoRoundANewObstacleOnTheGround) {
  Level level;
  level.solids = {BoxBetween({-12, -1, -8}, {12, 0, 8}),
                  BoxBetween({-0.2, 0, -8}, {0.2, 4, -0.8}),
                  BoxBetween({-0.2, 0, 0.8}, {0.2, 4, 8}),
                  BoxBetween({6, 0, -8}, {12, 0.25, 8})};
  World world(Bake(level, {.voxel_size = 0.125,
                           .radii = {0.3},
                           .walkers = {{0.3, 1.8, 0.3}},
                           .bounds = Aabb{{-12, -1, -8}, {12, 4, 8}}})
                  .value());
  CrowdRun run(world);
  const AgentOptions walker{.radius = 0.3,
                            .max_speed = 3,
                            .max_acceleration = 10,
                            .locomotion = Locomotion::kWalk};
  for (int i = 0; i < 16; ++i) {
    const Vec3 west(-9, 0, 0.6 * i - 5);
    const Vec3 east(9, 0.25, 0.6 * i - 5);
    run.Add(i % 2 == 0 ? west : east, walker, MoveTo{i % 2 == 0 ? east : west});
  }
  run.RunFor(0.5);
  world.Apply(BoxObstacle("crate", {3, 0, -2}, {4, 2, 2})).value();
  EXPECT_LT(run.RunUntilAllArrive(40), 40);
  const Aabb crate = Aabb{{3, -1, -2}, {4, 2, 2}}.Grown(0.2);
  for (AgentId agent = 0; agent < run.size(); ++agent) {
    for (const Vec3& feet : run.track(agent)) {
      ASSERT_TRUE(std::abs(feet.x - 6) < 0.5 ||
                  std::abs(feet.y - (feet.x > 6 ? 0.25 : 0)) < 0.02)
          << feet.x << " " << feet.y;
      ASSERT_TRUE(std::abs(feet.x) > 0.2 || std::abs(feet.z) <= 0.5);
      ASSERT_FALSE(crate.Contains(feet));
    }
  }
  EXPECT_TRUE(run.KeptLimitsAndApart());
}

}  // namespace
}  // namespace airlane
