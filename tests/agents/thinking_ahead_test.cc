// Agents among scheduled bodies, agents that are aircraft, and tactical orders.

#include "tests/support/crowds.h"
#include "tests/support/jet_course.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"
#include "tests/support/schedules.h"
#include "tests/support/tactics.h"

namespace airlane {
namespace {

const AgentOptions kCourier{
    .radius = 0.5, .max_speed = 6, .max_acceleration = 20};
const AgentOptions kJetAgent{.radius = kJetRadius,
                             .max_speed = 60,
                             .max_acceleration = 40,
                             .min_speed = 40,
                             .turn_radius = 50,
                             .climb_angle = 30};

void ExpectMissed(const CrowdRun& run, std::span<const SetBody> bodies,
                  double radius) {
  std::vector<double> times;
  while (times.size() < run.track(0).size()) {
    times.push_back(static_cast<double>(times.size()) * CrowdRun::kTick);
  }
  for (AgentId agent = 0; agent < run.size(); ++agent) {
    for (const SetBody& body : bodies) {
      EXPECT_TRUE(Misses(body, run.track(agent), times, radius))
          << "agent " << agent;
    }
  }
}

// Forty drones cross the yard and come back. With a delay, the game also sets
// the clock on each tick.
void CrossAmong(const std::vector<SetBody>& bodies, double highest,
                uint32_t delay) {
  World world(RailYard());
  for (const SetBody& body : bodies) ASSERT_THAT(world.Apply(body), IsOk());
  CrowdRun run(world, delay);
  const std::vector<PathRequest> trips = TripsAcross(40, highest);
  for (const PathRequest& trip : trips) {
    run.Add(trip.start, kCourier, MoveTo{trip.goal});
  }
  const auto all_have_arrived = [&] {
    if (delay > 0) world.Apply(SetClock{run.seconds()}).value();
    return run.CountIn(AgentState::kArrived) == run.size();
  };
  EXPECT_LT(run.RunUntil(all_have_arrived, 40), 40);
  for (AgentId agent = 0; agent < run.size(); ++agent) {
    run.Apply(OrderAgent{agent, MoveTo{trips[agent].start}});
  }
  run.RunUntil([&] { return !all_have_arrived(); }, 80);
  EXPECT_LT(run.RunUntil(all_have_arrived, 80), 80);
  ExpectMissed(run, bodies, 0.5);
  EXPECT_TRUE(run.KeptLimitsAndApart());
  EXPECT_EQ(std::ranges::count(run.events(), AgentEvent::Kind::kStuck,
                               &AgentEvent::kind),
            0);
}

class AmongSchedules : public testing::TestWithParam<uint32_t> {};

TEST_P(AmongSchedules, NoDroneIsHitByATrain) {
  CrossAmong({Train()}, 4, GetParam());
  CrossAmong({Train(2 * kRailYard.y)}, 20, GetParam());
}

TEST_P(AmongSchedules, NoDroneIsHitByAsteroids) {
  CrossAmong(Asteroids(50), 22, GetParam());
}

INSTANTIATE_TEST_SUITE_P(Delay, AmongSchedules, testing::Values(0, 2),
                         testing::PrintToStringParamName());

TEST(Schedules, AnIdleAgentLeavesTheTrackAndAMovingOneHearsOfAChange) {
  World world(RailYard());
  CrowdRun run(world);
  run.Add({150, 2, 30}, kCourier);
  run.Add({120, 2, 2}, kCourier, MoveTo{{120, 2, 58}});
  run.RunFor(1);
  SetBody train = Train(2 * kRailYard.y);
  for (Keyframe& key : train.schedule.keys) key.time -= 2.5;
  ASSERT_THAT(world.Apply(train), IsOk());
  run.RunUntil([&] { return run.pose(1).state == AgentState::kWaiting; }, 20);
  EXPECT_LT(run.position(1).z, 28);
  EXPECT_LT(run.RunUntil(
                [&] { return run.pose(1).state == AgentState::kArrived; }, 20),
            20);
  ExpectMissed(run, {&train, 1}, 0.5);
}

TEST(Schedules, AgentsWhoseGoalsAreOnTheTrackStayOffItUntilTheTrainHasPassed) {
  World world(RailYard());
  const SetBody train = Train();
  ASSERT_THAT(world.Apply(train), IsOk());
  CrowdRun run(world);
  for (int i = 0; i < 20; ++i) {
    run.Add({60 + 8 * i, 2, 10 + i / 2.0}, kCourier,
            MoveTo{{60 + 8 * i, 1 + i % 3, 28.5 + i % 4}});
  }
  run.RunFor(50);
  ExpectMissed(run, {&train, 1}, 0.5);
  for (AgentId agent = 0; agent < run.size(); ++agent) {
    EXPECT_THAT(
        run.EventsOf(agent),
        testing::AllOf(testing::Contains(AgentEvent::Kind::kArrived),
                       testing::Each(testing::Ne(AgentEvent::Kind::kFailed))));
  }
}

// From the positions alone, once the aircraft has got up to speed.
testing::AssertionResult FlewLikeAJet(const std::vector<Vec3>& track,
                                      size_t first_tick) {
  for (size_t i = first_tick + 2; i < track.size(); ++i) {
    const Vec3 velocity = (track[i] - track[i - 1]) / CrowdRun::kTick;
    const Vec3 before = (track[i - 1] - track[i - 2]) / CrowdRun::kTick;
    const double speed = glm::length(velocity);
    const double radius =
        speed * CrowdRun::kTick /
        glm::distance(velocity / speed, glm::normalize(before));
    if (speed < 39.95 || !(radius > 49.5) ||
        std::abs(velocity.y) > 0.501 * speed) {
      return testing::AssertionFailure()
             << "on tick " << i << " its speed is " << speed << ", its climb "
             << velocity.y << " and its turn " << radius;
    }
  }
  return testing::AssertionSuccess();
}

TEST(AircraftAgents, FlyAmongTowersAndCircleWhenTheyHaveArrived) {
  const JetCourse course = JetCourse::Towers();
  World world(course.map());
  CrowdRun run(world);
  for (const PathRequest& trip : course.Trips(12, 5)) {
    const Vec3 lift(0, 10 * static_cast<double>(run.size()) - 60, 0);
    run.Add(trip.start + lift, kJetAgent, MoveTo{trip.goal - lift});
  }
  EXPECT_LT(run.RunUntilAllArrive(90), 90);
  run.RunFor(30);
  EXPECT_TRUE(run.KeptLimitsAndApart());
  const Oracle oracle(*world.snapshot());
  for (AgentId agent = 0; agent < run.size(); ++agent) {
    EXPECT_TRUE(FlewLikeAJet(run.track(agent), 120)) << agent;
    EXPECT_TRUE(oracle.IsFlyable(run.track(agent), kJetRadius)) << agent;
    EXPECT_GT(std::abs(run.pose(agent).bank), 45);
  }
}

class OpenSky : public testing::Test {
 protected:
  World world_{Bake({}, {.voxel_size = 4,
                         .radii = {kJetRadius},
                         .bounds = Aabb{Vec3(0), {1200, 400, 1200}}})
                   .value()};
  CrowdRun run_{world_};
};

TEST_F(OpenSky, AircraftKeepApartOnTheWayToOneGoalAndRoundIt) {
  for (int i = 0; i < 8; ++i) {
    run_.Add(Vec3(600, 200, 600) +
                 Vec3(std::cos(i * 0.785), 0, std::sin(i * 0.785)) * 400.0,
             kJetAgent, MoveTo{{600, 200, 600}});
  }
  EXPECT_LT(run_.RunUntilAllArrive(90), 90);
  run_.RunFor(40);
  EXPECT_TRUE(run_.KeptLimitsAndApart());
  for (AgentId agent = 0; agent < run_.size(); ++agent) {
    EXPECT_TRUE(FlewLikeAJet(run_.track(agent), 120));
  }
}

TEST_F(OpenSky, AnAircraftTakesEveryKindOfOrderAndTurnsFromANewObstacle) {
  run_.Add({300, 200, 600}, kJetAgent);
  run_.RunFor(20);
  EXPECT_EQ(run_.pose(0).state, AgentState::kIdle);
  EXPECT_LT(glm::distance(run_.position(0), run_.track(0).front()), 200);

  run_.Apply(OrderAgent{0, Patrol{{{1000, 250, 600}, {200, 150, 600}}}});
  run_.RunUntil([&] { return run_.position(0).x > 450; }, 60);
  ASSERT_THAT(world_.Apply(AddObstacle{"blimp", Sphere{60}, {{750, 230, 600}}}),
              IsOk());
  const size_t blimp_tick = run_.track(0).size();
  EXPECT_LT(run_.RunUntil([&] { return run_.EventsOf(0).size() == 3; }, 120),
            120);
  EXPECT_THAT(run_.EventsOf(0), testing::Each(AgentEvent::Kind::kPassedPoint));

  run_.Apply(OrderAgent{0, Follow{.body = "ship", .distance = 30}});
  const auto has_caught_up = [&] {
    world_
        .Apply(
            SetBody{"ship", Sphere{5}, {{200, 60, 1000 - 3 * run_.seconds()}}})
        .value();
    return run_.pose(0).state == AgentState::kArrived;
  };
  EXPECT_LT(run_.RunUntil(has_caught_up, 200), 200);
  run_.Apply(OrderAgent{0, Wander{{600, 200, 600}, 300}});
  run_.RunFor(40);
  run_.Apply(OrderAgent{0, MoveTo{{750, 230, 600}}});
  run_.RunFor(20);
  EXPECT_EQ(run_.pose(0).state, AgentState::kFailed);
  EXPECT_TRUE(run_.KeptLimitsAndApart());
  EXPECT_TRUE(FlewLikeAJet(run_.track(0), 120));
  EXPECT_TRUE(
      Oracle(*world_.snapshot())
          .IsFlyable(std::span(run_.track(0)).subspan(blimp_tick), kJetRadius));
}

TEST_F(OpenSky, AnAircraftThatIsWalledInStopsRatherThanPassThrough) {
  run_.Add({100, 200, 600}, kJetAgent, MoveTo{{1100, 200, 600}});
  run_.RunFor(5);
  const double wall = run_.position(0).x + 20;
  ASSERT_THAT(
      world_.Apply(BoxObstacle("wall", {wall, 0, 0}, {wall + 8, 400, 1200})),
      IsOk());
  run_.RunFor(20);
  EXPECT_THAT(run_.EventsOf(0), testing::Contains(AgentEvent::Kind::kStuck));
  EXPECT_TRUE(Oracle(*world_.snapshot()).IsFlyable(run_.track(0), kJetRadius));
  EXPECT_NEAR(glm::length(run_.pose(0).velocity), 40, 0.1);
}

TEST_F(OpenSky, ADroneDodgesAnAircraftThatDoesNotAvoidIt) {
  AgentOptions reckless = kJetAgent;
  reckless.avoids = 0;
  run_.Add({100, 200, 600}, reckless, MoveTo{{1100, 200, 600}});
  run_.Add({600, 200, 600},
           {.radius = 1, .max_speed = 6, .max_acceleration = 20});
  run_.RunFor(15);
  EXPECT_GT(run_.position(0).x, 700);
  EXPECT_TRUE(run_.KeptLimitsAndApart());
}

TEST_F(OpenSky, WrongOptionsAndOrdersAreRefused) {
  EXPECT_THAT(run_.Try(AddAgent{9, Vec3(99), {.turn_radius = 5}}),
              IsInvalid("min_speed"));
  EXPECT_THAT(run_.Try(AddAgent{9, Vec3(99), {.max_speed = 1, .min_speed = 2}}),
              IsInvalid("above max_speed"));
  run_.Add(Vec3(200), kJetAgent);
  run_.Add(Vec3(100), kCourier);
  EXPECT_THAT(run_.Try(OrderAgent{0, Hide{.points = {Vec3(9)}, .distance = 9}}),
              IsInvalid("hover"));
  EXPECT_THAT(run_.Try(OrderAgent{1, Hide{.distance = 9}}),
              IsInvalid("threats"));
  EXPECT_THAT(run_.Try(OrderAgent{1, KeepInSight{.agent = 1, .max_range = 9}}),
              IsInvalid("itself"));
  EXPECT_THAT(run_.Try(OrderAgent{1, Stop(), {.departure = Departure{0, 1}}}),
              IsInvalid("departure"));
}

class RoundAPillar : public testing::Test {
 protected:
  static MapPtr Hall() {
    Level level;
    level.solids = {BoxBetween({16, 0, 16}, {24, 8, 24})};
    return Bake(level, {.voxel_size = 0.25,
                        .radii = {0.5},
                        .bounds = Aabb{Vec3(0), {40, 8, 40}}})
        .value();
  }

  // The player stands there for ten seconds.
  void PlayerAt(const Vec3& place) {
    world_.Apply(SetBody{"player", Capsule{0.4, 1}, {place}}).value();
    run_.RunFor(10);
  }

  World world_{Hall()};
  CrowdRun run_{world_};
  const SnapshotPtr level_ = world_.snapshot();
  TacticsJudge judge_{*level_, 0.5};
};

TEST_F(RoundAPillar, AgentsHideInPlacesOfTheirOwnAndMoveWhenTheyAreSeen) {
  for (int i = 0; i < 10; ++i) {
    run_.Add({8, 2, 10 + 2 * i}, kCourier,
             Hide{.bodies = {"player"}, .distance = 40});
  }
  for (const Vec3& player :
       {Vec3(2, 1, 20), Vec3(20, 1, 38), Vec3(38, 1, 20)}) {
    PlayerAt(player);
    EXPECT_EQ(run_.CountIn(AgentState::kArrived), 10);
    for (AgentId agent = 0; agent < 10; ++agent) {
      EXPECT_TRUE(
          judge_.Suits(Cover{.threats = {player}}, run_.position(agent), 100))
          << agent;
    }
  }
  EXPECT_TRUE(run_.KeptLimitsAndApart());
  world_.Apply(RemoveBody{"player"}).value();
  run_.Tick();
  EXPECT_THAT(run_.events().back().message,
              testing::HasSubstr("none of the threats exists"));
  PlayerAt({2, 1, 20});
  EXPECT_EQ(run_.CountIn(AgentState::kArrived), 10);
}

TEST_F(RoundAPillar, AnAgentWithNoCoverFailsUntilThereIsSome) {
  run_.Add({8, 2, 20}, kCourier, Hide{.bodies = {"player"}, .distance = 5});
  PlayerAt({2, 1, 20});
  EXPECT_THAT(run_.EventsOf(0),
              testing::ElementsAre(AgentEvent::Kind::kFailed));
  PlayerAt({38, 1, 20});
  EXPECT_EQ(run_.pose(0).state, AgentState::kArrived);
}

TEST_F(RoundAPillar, AWatcherKeepsPaceWithATargetThatWalksAway) {
  run_.Add({2, 3, 6}, kCourier, KeepInSight{"player", std::nullopt, 4, 8});
  Vec3 player(8, 1, 6);
  PlayerAt(player);
  for (int tick = 0; tick < 200; ++tick) {
    player.x += 4 * CrowdRun::kTick;
    world_.Apply(SetBody{"player", Capsule{0.4, 1}, {player}}).value();
    run_.Tick();
    ASSERT_LT(glm::distance(run_.position(0), player), 8);
    if (tick > 100) {
      ASSERT_NEAR(run_.pose(0).velocity.x, 4, 0.2);
    }
  }
  EXPECT_THAT(run_.EventsOf(0),
              testing::ElementsAre(AgentEvent::Kind::kArrived));
}

TEST_F(RoundAPillar, AgentsKeepATargetInSightAndFaceIt) {
  for (int i = 0; i < 4; ++i) {
    run_.Add({38, 2, 10 + 2 * i}, kCourier,
             KeepInSight{"player", std::nullopt, 6, 12, {.lowest = 2}});
  }
  for (const Vec3& player :
       {Vec3(14, 1, 20), Vec3(26, 1, 20), Vec3(20, 1, 14)}) {
    PlayerAt(player);
    for (AgentId agent = 0; agent < 4; ++agent) {
      EXPECT_TRUE(judge_.Suits(Vantage{Vec3(0), player, 6, 12, {2, kInfinity}},
                               run_.position(agent), 0))
          << agent;
      EXPECT_GT(glm::dot(run_.pose(agent).facing,
                         glm::normalize(player - run_.position(agent))),
                0.99);
    }
  }
}

}  // namespace
}  // namespace airlane
