// Agents among links, holes, ships and tiles.

#include "tests/support/altered.h"
#include "tests/support/crowds.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"

namespace airlane {
namespace {

using testing::Contains;
using testing::ElementsAre;
using EventKind = AgentEvent::Kind;

AgentOptions Passenger(LinkUse links = LinkUse::kGoThrough) {
  return {
      .radius = 0.5, .max_speed = 15, .max_acceleration = 30, .links = links};
}

TEST(AgentsAndLinks, EachGoesThroughStopsOrKeepsOff) {
  World world(TwoRooms({0.5}));
  world.Apply(Door()).value();
  world.Apply(AddLink{"portal", {10, 9, 5}, {50, 9, 5}, 1}).value();
  CrowdRun run(world);
  const AgentId goes = run.Add({5, 9, 5}, Passenger(), MoveTo{{60, 5, 5}});
  const AgentId stops =
      run.Add({5, 30, 5}, Passenger(LinkUse::kStop), MoveTo{{60, 30, 5}});
  const AgentId keeps_off =
      run.Add({5, 50, 5}, Passenger(LinkUse::kNone), MoveTo{{60, 50, 5}});
  run.RunFor(6);
  EXPECT_THAT(run.EventsOf(goes),
              ElementsAre(EventKind::kAtLink, EventKind::kArrived));
  EXPECT_THAT(run.EventsOf(stops), ElementsAre(EventKind::kAtLink));
  EXPECT_THAT(run.EventsOf(keeps_off), ElementsAre(EventKind::kFailed));
  EXPECT_EQ(run.pose(stops).state, AgentState::kWaiting);
  const auto event = std::ranges::find(run.events(), stops, &AgentEvent::agent);
  ASSERT_NE(event, run.events().end());
  EXPECT_EQ(event->exit, Vec3(50, 9, 5));

  run.Apply(PlaceAgent{stops, event->exit, {}, true});
  world.Apply(AddHole{"breach", Sphere{4}, {{32, 50, 5}}}).value();
  EXPECT_LT(run.RunUntilAllArrive(20), 14);
}

TEST(AgentsAndLinks, TwoCrowdsShareATwoWayLink) {
  World world(TwoRooms({0.5}));
  world.Apply(Door()).value();
  world.Apply(AddLink{"vent", {20, 20, 20}, {44, 20, 20}, 1, true}).value();
  CrowdRun run(world);
  for (int i = 0; i < 30; ++i) {
    const Vec3 start(i % 2 == 0 ? 8 : 56, 5 + i, 20);
    run.Add(start, Passenger(), MoveTo{{64 - start.x, start.y, 40}});
  }
  EXPECT_LT(run.RunUntilAllArrive(60), 30);
}

class Voyage : public testing::Test {
 protected:
  Voyage() {
    world_
        .Apply(PartOf(
            "ship",
            Bake(ShipLevel(), {.voxel_size = 0.5, .radii = {0.5}}).value(), {},
            true))
        .value();
  }

  // The ship flies at 10 m/s, and turns. No agent may touch it, or cross a wall
  // in its frame.
  void SailFor(double seconds) {
    for (const double end = run_.seconds() + seconds; run_.seconds() < end;) {
      const RigidFrame before = frame_;
      const double half_turn = 0.02 * run_.seconds();
      frame_ = RigidFrame({before.ToWorld(Vec3(10 * CrowdRun::kTick, 0, 0)),
                           {0, std::sin(half_turn), 0, std::cos(half_turn)}});
      world_
          .Apply(
              MovePart{"ship", frame_.pose().position, frame_.pose().rotation})
          .value();
      run_.Tick();
      for (AgentId agent = 0; agent < run_.size(); ++agent) {
        const std::array step = {before.ToLocal(run_.track(agent).end()[-2]),
                                 Aboard(agent)};
        ASSERT_TRUE(hull_.IsFlyable(step, 0.499))
            << "agent " << agent << " at " << run_.seconds();
      }
    }
  }
  Vec3 Aboard(AgentId agent) const {
    return frame_.ToLocal(run_.position(agent));
  }

  const Aabb sky_{Vec3(-700), Vec3(700)};
  World world_{
      Bake({}, {.voxel_size = 0.5, .radii = {0.5}, .bounds = sky_}).value()};
  const Oracle hull_{ShipLevel(), sky_};
  RigidFrame frame_;
  CrowdRun run_{world_};
};

TEST_F(Voyage, DronesFlyInThroughTheHatchAndOutAgain) {
  for (int i = 0; i < 12; ++i) {
    const AgentId drone = run_.Add(
        {-60 + 20 * i, 25 - 4 * i, i % 2 == 0 ? 45 : -45}, Passenger());
    run_.Apply(OrderAgent{
        .agent = drone, .order = MoveTo{{5 + 2 * i, 0, -4}}, .part = "ship"});
  }
  SailFor(30);
  for (AgentId drone = 0; drone < run_.size(); ++drone) {
    EXPECT_LT(glm::distance(Aboard(drone), Vec3(5 + 2 * drone, 0, -4)), 0.3)
        << drone;
    EXPECT_NEAR(glm::length(run_.pose(drone).velocity), 10, 0.5);
    run_.Apply(OrderAgent{drone, MoveTo{{300, 40 + 2 * drone, -150}}});
  }
  SailFor(25);
  EXPECT_EQ(run_.CountIn(AgentState::kArrived), run_.size());
  EXPECT_LT(glm::distance(run_.position(0), Vec3(300, 40, -150)), 0.3);
}

// On a ship that turns, a point far from the centre has another velocity.
TEST_F(Voyage, EscortsArriveAtTheirPlacesRoundTheShip) {
  const std::vector<Vec3> places = {
      {-150, 0, 0}, {150, 0, 0}, {-70, 10, 90}, {0, 0, -120}};
  for (const Vec3& place : places) {
    const AgentId escort = run_.Add(
        place + 9.0, {.radius = 0.5, .max_speed = 25, .max_acceleration = 30});
    run_.Apply(
        OrderAgent{.agent = escort, .order = MoveTo{place}, .part = "ship"});
  }
  SailFor(15);
  for (AgentId escort = 0; escort < run_.size(); ++escort) {
    EXPECT_EQ(run_.pose(escort).state, AgentState::kArrived) << escort;
    EXPECT_LT(glm::distance(Aboard(escort), places[escort]), 1.5) << escort;
  }
}

TEST_F(Voyage, APassengerIsCarriedAndABystanderIsNotRunThrough) {
  const AgentId passenger = run_.Add({10, 0, 0}, Passenger());
  const AgentId quick = run_.Add({90, 0, -5}, Passenger());
  run_.Add({40, 0, 0}, {.radius = 0.5, .max_speed = 1, .max_acceleration = 1});
  SailFor(15);
  EXPECT_LT(glm::distance(Aboard(passenger), Vec3(10, 0, 0)), 0.5);
  EXPECT_LT(run_.position(quick).x, 120);
  run_.Apply(
      OrderAgent{.agent = quick, .order = MoveTo{Vec3(0)}, .part = "boat"});
  SailFor(0.1);
  EXPECT_EQ(run_.events().back().message, "the order's part does not exist");
}

TEST(AgentsAndTiles, AnAgentWaitsAtTheEdgeAndGoesOn) {
  const TiledLevel tiled(StripLevel(), StripOptions(), 32);
  World world(tiled.frame);
  world.Apply(SetStreaming()).value();
  CrowdRun run(world);
  run.Add({4, 8, 16}, Passenger(), MoveTo{{124, 8, 16}});
  for (int x = 0; x < 4; ++x) {
    run.RunFor(5);
    EXPECT_EQ(run.pose(0).state, AgentState::kWaiting);
    EXPECT_NEAR(run.position(0).x, std::max(4, 32 * x), 1);
    world.Apply(tiled.Load(absl::StrCat("tile-", x, "-0"))).value();
  }
  run.RunFor(5);
  EXPECT_THAT(run.EventsOf(0), ElementsAre(EventKind::kArrived));
  EXPECT_TRUE(Oracle(StripLevel(), StripOptions().bounds.value())
                  .IsFlyable(run.track(0), 0.5));

  // Nothing will load a tile now, so the game must be told.
  world.Apply(std::vector<Edit>{SetStreaming{false}, RemovePart{"tile-1-0"}})
      .value();
  run.Apply(OrderAgent{0, MoveTo{{4, 8, 16}}});
  run.Tick();
  EXPECT_THAT(run.EventsOf(0), Contains(EventKind::kFailed));
  EXPECT_EQ(run.events().back().failure.value().name, "tile-1-0");
}

}  // namespace
}  // namespace airlane
