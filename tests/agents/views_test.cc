// What a crowd shows of its agents.

#include "engine/runtime/worlds/shared_crowd.h"
#include "tests/support/altered.h"
#include "tests/support/crowds.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

using HoldupCause = Holdup::Cause;

const AgentOptions kWatched{
    .radius = 0.5, .max_speed = 8, .max_acceleration = 30};

// Runs until that holds the agent up, and returns the name that it gives.
std::string AwaitHoldup(
    CrowdRun& run, HoldupCause cause,
    const std::function<void()>& each_tick = [] {}) {
  run.RunUntil(
      [&] {
        each_tick();
        return run.Describe(0).holdup.cause == cause;
      },
      run.seconds() + 30);
  const Holdup holdup = run.Describe(0).holdup;
  return holdup.cause == cause ? holdup.name : "(never)";
}

TEST(Holdups, NameALinkAndAFailure) {
  World world(TwoRooms({0.5}));
  world.Apply(Door()).value();
  CrowdRun run(world);
  AgentOptions options = kWatched;
  options.links = LinkUse::kStop;
  run.Add({5, 9, 5}, options, MoveTo{{60, 5, 5}});
  EXPECT_EQ(run.Describe(0).holdup.cause, HoldupCause::kSearch);
  run.Tick();
  EXPECT_EQ(run.Describe(0).failure.value().failure.value().name, Door().name);
  world.Apply(AddLink{"portal", {10, 9, 5}, {50, 9, 5}, 1}).value();
  EXPECT_EQ(AwaitHoldup(run, HoldupCause::kLink), "portal");
  EXPECT_FALSE(run.Describe(0).failure.has_value());
}

TEST(Holdups, NameATile) {
  const TiledLevel tiled(StripLevel(), StripOptions(), 32);
  World world(tiled.frame);
  world.Apply(std::vector<Edit>{SetStreaming(), tiled.Load("tile-0-0")})
      .value();
  CrowdRun run(world);
  run.Add({4, 8, 16}, kWatched, MoveTo{{124, 8, 16}});
  EXPECT_EQ(AwaitHoldup(run, HoldupCause::kTile), "tile-1-0");
  EXPECT_NEAR(run.position(0).x, 32, 2);
}

class WatchedSky : public testing::Test {
 protected:
  World world_{Bake({}, {.voxel_size = 1,
                         .radii = {0.5},
                         .bounds = Aabb{Vec3(0), {64, 12, 64}}})
                   .value()};
  CrowdRun run_{world_};
};

TEST_F(WatchedSky, AnAgentNamesTheScheduledBodyThatItWaitsFor) {
  world_
      .Apply(SetBody{
          .name = "far",
          .shape = Sphere{1},
          .pose = {},
          .schedule = {.keys = {{0, {{5, 5, 60}}}, {9, {{60, 5, 60}}}}}})
      .value();
  world_
      .Apply(SetBody{
          .name = "train",
          .shape = Cuboid{{4, 20, 200}},
          .pose = {},
          .schedule = {.keys = {{0, {{32, 6, 32}}}, {20, {{32, 6, 232}}}}}})
      .value();
  run_.Add({20, 6, 10}, kWatched, MoveTo{{44, 6, 10}});
  EXPECT_EQ(AwaitHoldup(run_, HoldupCause::kSchedule), "train");
}

TEST_F(WatchedSky, AnAgentNamesTheBodyThatItDodges) {
  run_.Add({32, 6, 32}, kWatched, MoveTo{{32, 6, 32}});
  EXPECT_EQ(
      AwaitHoldup(
          run_, HoldupCause::kDodge,
          [&] {
            const double x = 10 + 4 * run_.seconds();
            world_
                .Apply(
                    SetBody{"beside", Sphere{1}, {{x + 2, 6, 37}}, {4, 0, 0}})
                .value();
            world_.Apply(SetBody{"ram", Sphere{2}, {{x, 6, 32}}, {4, 0, 0}})
                .value();
          }),
      "ram");
}

TEST_F(WatchedSky, AnAgentNamesTheBodyThatItIsStuckAt) {
  world_.Apply(SetBody{"screen", Cuboid{{1, 40, 200}}, {{32, 6, 32}}}).value();
  run_.Add({28, 1, 1}, kWatched, MoveTo{{44, 1, 1}});
  EXPECT_EQ(AwaitHoldup(run_, HoldupCause::kBlocked), "screen");
}

TEST_F(WatchedSky, NeighboursAreNearAndNeverOnesThatWereRemoved) {
  for (const double x : {10.0, 11.2, 50.0}) run_.Add({x, 6, 10}, kWatched);
  run_.Tick();
  EXPECT_THAT(run_.Describe(0).neighbours, testing::ElementsAre(1));
  run_.Apply(RemoveAgent{1});
  EXPECT_THAT(run_.Describe(0).neighbours, testing::IsEmpty());
}

TEST_F(WatchedSky, AnAircraftsPathLeadsOnFromItAndRoundItsCircle) {
  AgentOptions jet = kWatched;
  jet.min_speed = 6;
  jet.turn_radius = 5;
  run_.Add({32, 6, 32}, jet);
  run_.RunFor(20);
  const std::vector<Vec3> path = run_.Describe(0).path;
  ASSERT_GT(path.size(), 8);
  EXPECT_EQ(path.front(), run_.position(0));
  EXPECT_GT(glm::dot(path[2] - path[0], run_.pose(0).velocity), 0);
  EXPECT_LT(glm::distance(path.front(), path.back()), 3);
}

// An embedded runtime with no threads pauses a step there, on the game's own
// thread.
TEST_F(WatchedSky, ASharedCrowdCanBeReadAndOrderedInMidStep) {
  const SnapshotPtr snapshot = world_.snapshot();
  SharedCrowd crowd(limits::kExpansions, {});
  ASSERT_THAT(crowd.Apply(*snapshot, AddAgent{7, Vec3(5)}, 0), IsOk());
  ASSERT_THAT(
      crowd.Apply(*snapshot,
                  OrderAgent{7,
                             MoveTo{Vec3(9)},
                             {.forbidden_zones = {"fire"}, .via = {Vec3(7)}}},
                  0),
      IsOk());
  AgentList list;
  ASSERT_THAT(
      crowd.Step(*snapshot, 0.1, 0,
                 [&] {
                   crowd.List(1, true, list = {});
                   EXPECT_THAT(crowd.Redirect(7, Wander{Vec3(8), 2}), IsOk());
                   return false;
                 }),
      IsOk());
  EXPECT_EQ(list.entries.size(), 1);
  EXPECT_EQ(crowd.Describe(*snapshot, 7).value().order.order,
            AgentOrder(MoveTo{Vec3(9)}));
  ASSERT_THAT(crowd.Step(*snapshot, 0.1, 0, NeverInterrupt), IsOk());
  const OrderAgent order = crowd.Describe(*snapshot, 7).value().order;
  EXPECT_EQ(order.order, AgentOrder(Wander{Vec3(8), 2}));
  EXPECT_THAT(order.options.forbidden_zones, testing::ElementsAre("fire"));
}

}  // namespace
}  // namespace airlane
