// Creatures that both fly and walk.

#include "engine/spatial/surveyor.h"
#include "tests/support/matchers.h"
#include "tests/support/walking.h"

namespace airlane {
namespace {

using Kind = PathLeg::Kind;
using testing::ElementsAre;

constexpr double kWings = 1.2;

PathRequest Mixed(const Vec3& start, const Vec3& goal,
                  const MixedCosts& costs = {}) {
  return {.start = start,
          .goal = goal,
          .locomotion = Locomotion::kMixed,
          .mixed_costs = costs};
}

// The kinds of the route's legs, after judging them.
std::vector<Kind> KindsOf(const Snapshot& snapshot,
                          const PathRequest& request) {
  const Path route = Pathfinder().Find(snapshot, request);
  EXPECT_TRUE(WalkJudge(snapshot, kPerson).IsSound(route, kWings))
      << route.message;
  std::vector<Kind> kinds;
  kinds.reserve(route.legs.size());
  for (const PathLeg& leg : route.legs) kinds.push_back(leg.kind);
  return kinds;
}

// A chasm from x = 4 to 9. Beyond it, a cliff from x = 13 to 16 fills the
// bounds, but for a tunnel that is 1.5 wide and 2 high.
MapPtr ChasmAndTunnel() {
  Level level;
  level.solids = {BoxBetween({0, -1, 0}, {4, 0, 20}),
                  BoxBetween({9, -3, -3}, {23, 0, 23}),
                  BoxBetween({13, 0, -3}, {16, 13, 14}),
                  BoxBetween({13, 0, 15.5}, {16, 13, 23}),
                  BoxBetween({13, 2, 14}, {16, 13, 15.5})};
  return BakeYard(level, {kPerson}, kWings);
}

TEST(MixedRoutes, FlyOverAChasmLandAndWalkThroughATunnel) {
  const Snapshot snapshot(ChasmAndTunnel());
  const Vec3 start(2, 0, 5);
  const Vec3 goal(19, 0, 15);
  const Vec3 up(0, 3, 0);
  EXPECT_EQ(Pathfinder().Find(snapshot, WalkBetween(start, goal)).status,
            PathStatus::kUnreachable);
  EXPECT_EQ(Pathfinder()
                .Find(snapshot, {.start = start + up, .goal = goal + up})
                .status,
            PathStatus::kUnreachable);

  EXPECT_THAT(KindsOf(snapshot, Mixed(start + up, goal)),
              ElementsAre(Kind::kFly, Kind::kLand, Kind::kWalk));
  EXPECT_THAT(KindsOf(snapshot, Mixed(start, goal, {.fly = 3})),
              ElementsAre(Kind::kWalk, Kind::kTakeOff, Kind::kFly, Kind::kLand,
                          Kind::kWalk));
  EXPECT_THAT(KindsOf(snapshot, Mixed(start, goal + up, {.walk = 3})),
              ElementsAre(Kind::kTakeOff, Kind::kFly, Kind::kLand, Kind::kWalk,
                          Kind::kTakeOff, Kind::kFly));
}

TEST(MixedRoutes, AShutTunnelOrASpentBudgetHasItsOwnStatus) {
  World world(ChasmAndTunnel());
  PathRequest request = Mixed({2, 3, 5}, {19, 0, 15});
  request.max_expansions = 3;
  EXPECT_EQ(Pathfinder().Find(*world.snapshot(), request).status,
            PathStatus::kBudgetExhausted);
  request.max_expansions = 0;
  ASSERT_THAT(world.Apply(BoxObstacle("door", {14, 0, 13}, {15, 3, 17})),
              IsOk());
  EXPECT_EQ(Pathfinder().Find(*world.snapshot(), request).status,
            PathStatus::kUnreachable);
  request.ignore.names = {"door"};
  EXPECT_EQ(Pathfinder().Find(*world.snapshot(), request).status,
            PathStatus::kComplete);
  request.mixed_costs.walk = 0.5;
  EXPECT_THAT(Pathfinder().Find(*world.snapshot(), request).message,
              testing::HasSubstr("cost of walking"));
}

TEST(MixedRoutes, CostsChooseBetweenFlyingAndWalking) {
  const Snapshot snapshot(BakeYard(Yard(), {kPerson}, kWings));
  const Vec3 start(2, 0, 10);
  const Vec3 goal(18, 0, 10);
  EXPECT_THAT(KindsOf(snapshot, Mixed(start, goal)), ElementsAre(Kind::kWalk));
  EXPECT_THAT(KindsOf(snapshot, Mixed(start, goal, {1, 3, 20})),
              ElementsAre(Kind::kTakeOff, Kind::kFly, Kind::kLand));
  EXPECT_THAT(KindsOf(snapshot, Mixed(start, goal, {1, 3, 40})),
              ElementsAre(Kind::kWalk));

  // Up to the first free voxel, along, and down again.
  EXPECT_NEAR(Pathfinder().Find(snapshot, Mixed(start, goal, {2, 9, 5})).cost,
              2 * (1.25 + 16 + 1.25) + 5, 0.02);
}

TEST(MixedRoutes, PassThroughViaPoints) {
  const Snapshot snapshot(BakeYard(Yard(), {kPerson}, kWings));
  PathRequest request = Mixed({2, 0, 10}, {18, 0, 10}, {.walk = 5});
  request.via = {{10, 8, 10}};
  EXPECT_THAT(KindsOf(snapshot, request),
              ElementsAre(Kind::kTakeOff, Kind::kFly, Kind::kFly, Kind::kLand));
}

std::vector<Landing> Landings(const Snapshot& snapshot,
                              const LandingPlaces& query) {
  Pathfinder pathfinder;
  return Surveyor(snapshot, pathfinder).Answer(query).value().landings;
}

TEST(LandingPlaces, AreNearApartAndReachedByAir) {
  const Snapshot snapshot(ChasmAndTunnel());
  // Over the chasm, the nearer side comes first.
  const Vec3 at(7, 1, 10);
  const std::vector<Landing> landings = Landings(snapshot, {at, 6, 5});
  ASSERT_EQ(landings.size(), 5);
  EXPECT_LT(glm::distance(landings[0].point, Vec3(9.5, 0, 10)), 0.01);
  for (size_t i = 0; i < landings.size(); ++i) {
    const auto& [feet, hover] = landings[i];
    Path route = Pathfinder().Find(snapshot, {.start = at, .goal = hover});
    ASSERT_EQ(route.status, PathStatus::kComplete);
    const auto last = static_cast<uint32_t>(route.points.size());
    route.points.push_back(feet);
    route.legs = {{Kind::kFly, 0, last - 1}, {Kind::kLand, last - 1, last}};
    EXPECT_TRUE(WalkJudge(snapshot, kPerson).IsSound(route, kWings));
    for (size_t j = 0; j < i; ++j) {
      EXPECT_GE(glm::distance(feet, landings[j].point), 2 * kWings);
      EXPECT_GE(glm::distance(feet, at), glm::distance(landings[j].point, at));
    }
  }
  EXPECT_THAT(Landings(snapshot, {at, 2}), testing::IsEmpty());
}

TEST(LandingPlaces, LeaveOutWhereWingsDoNotFitOrCannotGet) {
  const Snapshot snapshot(ChasmAndTunnel());
  const Vec3 in_tunnel(15.5, 0, 14.75);
  for (const double side : {-1, 1}) {
    const Landing nearest =
        Landings(snapshot, {.point = in_tunnel,
                            .max_distance = 9,
                            .from = Vec3(14.5 + 4 * side, 4, 10)})
            .at(0);
    EXPECT_GT((nearest.point.x - 14.5) * side, 1.5);
  }
  Pathfinder pathfinder;
  EXPECT_THAT(
      Surveyor(snapshot, pathfinder).Answer(LandingPlaces{in_tunnel, 9}),
      IsInvalid("say where to fly from"));
}

}  // namespace
}  // namespace airlane
