// Zones, altitude bands, several goals and via points.

#include <cmath>
#include <numbers>

#include "engine/flight/path_tracker.h"
#include "engine/flight/progress.h"
#include "engine/flight/route_check.h"
#include "engine/search/pathfinder.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

AddZone Slab(const Vec3& lo, const Vec3& hi) {
  return {"storm", Cuboid{hi - lo}, {(lo + hi) / 2.0}, {"storm"}};
}

class Zones : public testing::Test {
 protected:
  Path Across(double multiplier) const {
    return Find(world_, {.start = {20, 10, 10},
                         .goal = {108, 10, 10},
                         .zone_costs = {{"storm", multiplier}}});
  }

  World world_{BakeIn(Vec3(128))};
};

TEST_F(Zones, ACostlyOneIsCrossedOnlyWhileThatIsCheaperThanTheDetour) {
  // Crossing costs 88 + 8 (m - 1), and flying over it 108. They tie at m = 3.5.
  world_.Apply(Slab({60, -1, -1}, {68, 40, 129})).value();
  for (const double multiplier : {1.0, 1.5, 2.5, 3.4}) {
    const Path path = Across(multiplier);
    EXPECT_NEAR(path.length, 88, 0.01) << multiplier;
    EXPECT_NEAR(path.cost, 88 + 8 * (multiplier - 1), 0.01) << multiplier;
  }
  for (const double multiplier : {3.6, 6.0, 100.0, 1e6}) {
    const Path path = Across(multiplier);
    EXPECT_NEAR(path.length, 108, 0.5) << multiplier;
    EXPECT_NEAR(path.cost, 108, 0.5) << multiplier;
  }
}

TEST_F(Zones, APathHugsARoundOne) {
  world_.Apply(AddZone{"storm", Sphere{20}, {Vec3(64)}, {"storm"}}).value();
  const Path path = Find(world_, {.start = {24, 64, 64},
                                  .goal = {104, 64, 64},
                                  .zone_costs = {{"storm", 50}}});
  // Two tangents and an arc of 60°.
  EXPECT_NEAR(path.cost, 2 * std::sqrt(1200) + 20 * std::numbers::pi / 3, 0.9);
}

TEST_F(Zones, APathBendsToCrossOneSquarely) {
  world_.Apply(Slab({54, -1, -1}, {74, 129, 129})).value();
  const Path path = Find(world_, {.start = {24, 10, 10},
                                  .goal = {104, 10, 110},
                                  .zone_costs = {{"storm", 10}}});
  double best = kInfinity;
  for (int step = 0; step < 1000; ++step) {
    const double inside = step / 10.0;
    best = std::min(best,
                    std::hypot(60, 100 - inside) + 10 * std::hypot(20, inside));
  }
  EXPECT_NEAR(path.cost, best, 0.01 * best);
}

TEST_F(Zones, ACurveKeepsOutOfOneEvenWhereThatLeavesItNoRoom) {
  // The only free lane is a tenth of a voxel high, on top of a wall.
  world_.Apply(BoxObstacle("wall", {60, -1, -1}, {68, 20, 129})).value();
  world_.Apply(Slab({60, 20.1, -1}, {68, 129, 129})).value();
  const Path path = Find(world_, {.start = {20, 10, 10},
                                  .goal = {108, 10, 10},
                                  .zone_costs = {{"storm", 50}},
                                  .curve = CurveRequest()});
  EXPECT_NEAR(path.cost, 2 * std::hypot(40, 10) + 8, 1);
}

TEST_F(Zones, TheDearestCountsWhereTheyOverlap) {
  world_.Apply(Slab({40, -1, -1}, {60, 129, 129})).value();
  world_.Apply(AddZone{"fog", Cuboid{{20, 300, 300}}, {{60, 0, 0}}, {"fog"}})
      .value();
  const Path path =
      Find(world_, {.start = {20, 10, 10},
                    .goal = {108, 10, 10},
                    .zone_costs = {{"storm", 3}, {"fog", 2}, {"none", 9}}});
  EXPECT_NEAR(path.cost, 88 + 20 * 2 + 10 * 1, 1e-6);
}

TEST_F(Zones, AreAddedMovedAndRemovedLikeObstacles) {
  const AddZone wall = Slab({60, -1, -1}, {68, 129, 129});
  const PathRequest request{.start = {20, 10, 10},
                            .goal = {108, 10, 10},
                            .forbidden_zones = {"storm"}};
  EXPECT_EQ(world_.Apply(wall).value().rebuilt_chunks, 0);
  EXPECT_THAT(world_.Apply(wall),
              Fails(absl::StatusCode::kAlreadyExists, "zone"));
  EXPECT_EQ(Find(world_, request).status, PathStatus::kUnreachable);
  EXPECT_EQ(Across(1).length, 88);

  world_.Apply(MoveZone{"storm", {108, 64, 64}}).value();
  EXPECT_THAT(Find(world_, request).message, HasSubstr("forbidden zone"));
  world_.Apply(RemoveZone{"storm"}).value();
  EXPECT_EQ(Find(world_, request).length, 88);
  EXPECT_THAT(world_.Apply(RemoveZone{"storm"}),
              Fails(absl::StatusCode::kNotFound, "zone"));
  EXPECT_THAT(world_.Apply(MoveZone{"storm"}),
              Fails(absl::StatusCode::kNotFound, "zone"));
}

TEST_F(Zones, ASnapDoesNotCrossAForbiddenOne) {
  world_.Apply(Slab({60.85, -1, -1}, {60.9, 129, 129})).value();
  const Path path = Find(world_, {.start = {60.86, 10, 10},
                                  .goal = {20, 10, 10},
                                  .snap_distance = 2,
                                  .forbidden_zones = {"storm"}});
  ASSERT_EQ(path.status, PathStatus::kComplete);
  EXPECT_NEAR(path.points.front().x, 60.85, 0.02);
}

TEST_F(Zones, WrongOnesAreRefused) {
  EXPECT_THAT(world_.Apply(AddZone{"z", Sphere{1}, {}}),
              IsInvalid("needs a tag"));
  EXPECT_THAT(
      world_.Apply(AddZone{"z", Mesh{{Vec3(0)}, {{0, 0, 0}}}, {}, {"t"}}),
      IsInvalid("mesh"));
  for (const double multiplier : {0.5, 2e6, std::nan("")}) {
    EXPECT_THAT(Across(multiplier).message, HasSubstr("multiplier"));
  }
}

TEST_F(Zones, AForbiddenOneBlocksTrackedPaths) {
  const std::vector<Vec3> line = {{20, 10, 10}, {108, 10, 10}};
  PathTracker tracker(world_.snapshot());
  tracker.Track(1, {.points = line, .forbidden_zones = {"storm"}},
                *world_.snapshot());
  tracker.Track(2, {line}, *world_.snapshot());
  world_.Apply(Slab({60, 0, 0}, {68, 40, 40})).value();
  EXPECT_THAT(tracker.Advance(world_.snapshot()),
              ElementsAre(testing::Pair(1, Blockage{0, "", "storm"})));
}

TEST(AltitudeBand, FollowsTheMapsUpAxisAndMayEndOnAVoxelFace) {
  Level level;
  level.up = UpAxis::kZ;
  level.solids = {BoxBetween({30, 0, 0}, {34, 50, 12})};
  const World world(BakeIn(Vec3(64), std::move(level)));
  PathRequest request{.start = {5, 5, 10}, .goal = {60, 5, 4}};
  EXPECT_LT(Find(world, request).length, 60);

  request.altitude = {4, 10};
  const Path low = Find(world, request);
  EXPECT_NEAR(low.length,
              std::hypot(std::hypot(25, 45) + 4 + std::hypot(26, 45), 6), 0.5);
  EXPECT_EQ(low.points.front(), request.start);
  EXPECT_EQ(low.points.back(), request.goal);

  request.altitude = {5, 20};
  EXPECT_EQ(Find(world, request).message,
            "the goal is outside the altitude band, from 5 up to 20");
  request.altitude = {10, 10};
  EXPECT_EQ(Find(world, request).status, PathStatus::kInvalid);
}

TEST(AltitudeBand, ThatMissesTheOnlyWayGivesUnreachableOrAPartialPath) {
  const World world(TwoRooms());
  PathRequest request = kThroughTheDoor;
  request.altitude.highest = 20;
  EXPECT_EQ(Find(world, request).status, PathStatus::kUnreachable);
  request.allow_partial = true;
  const Path partial = Find(world, request);
  ASSERT_EQ(partial.status, PathStatus::kPartial);
  EXPECT_LT(glm::distance(partial.points.back(), {30, 5, 5}), 0.01);
}

TEST(SeveralGoals, TheNearestByFlightIsTaken) {
  World world(TwoRooms());
  PathRequest request{.start = {28, 5, 5},
                      .goal = {36, 5, 5},
                      .other_goals = {{32, 5, 5}, {5, 50, 5}, {5, 30, 5}}};
  const Path path = Find(world, request);
  EXPECT_EQ(path.goal_index, 3);
  EXPECT_THAT(path.points, ElementsAre(request.start, request.other_goals[2]));

  world.Apply(Door()).value();
  request.other_goals.resize(1);
  EXPECT_EQ(Find(world, request).status, PathStatus::kUnreachable);
}

TEST(ViaPoints, ArePassedInOrderOnOneBudget) {
  const World world(TwoRooms());
  PathRequest request{.start = {5, 5, 5},
                      .goal = {5, 60, 5},
                      .via = {{60, 5, 5}, {60, 60, 60}}};
  const Path path = Find(world, request);
  ASSERT_EQ(path.via_indices.size(), 2);
  EXPECT_EQ(path.points[path.via_indices[0]], request.via[0]);
  EXPECT_EQ(path.points[path.via_indices[1]], request.via[1]);
  EXPECT_NEAR(path.length, LengthOf(path.points), 1e-9);

  PathRequest resumed = request;
  ResumeFrom({1, {60, 30, 30}}, path.points, resumed);
  EXPECT_THAT(resumed.via, ElementsAre(request.via[1]));

  request.max_expansions = path.expansions - 1;
  const Path spent = Find(world, request);
  EXPECT_EQ(spent.status, PathStatus::kBudgetExhausted);
  EXPECT_EQ(spent.expansions, request.max_expansions);
  EXPECT_THAT(spent.points, testing::IsEmpty());

  request.max_expansions = 0;
  request.via[1] = {32, 5, 5};
  const Path blocked = Find(world, request);
  EXPECT_EQ(blocked.status, PathStatus::kGoalBlocked);
  EXPECT_THAT(blocked.message, HasSubstr("via point 1"));
}

class RandomRules : public SeededTest {};

TEST_P(RandomRules, ForbiddenZonesAndBandsAreNeverViolated) {
  const auto world = RandomWorld();
  const Map& map = world->snapshot()->map();
  const Aabb& bounds = map.grid().bounds();
  const double voxel = map.grid().voxel_size();
  int flown = 0;
  for (int round = 0; round < 4; ++round) {
    const std::vector<Edit> edits = {
        RandomZone("a", bounds), RandomZone("b", bounds),
        RandomZone("c", bounds), RandomObstacle("o", bounds.Grown(9 * voxel))};
    world
        ->Apply(std::span(edits).first(
            round == 0 ? 3 : static_cast<size_t>(round) + 1))
        .value();
    const SnapshotPtr snapshot = world->snapshot();
    const Snapshot fresh(*snapshot, 0);  // Knows no earlier revision's spaces.
    Oracle oracle(*snapshot);
    oracle.Add(snapshot->contents().zones.Find("a")->solid);

    for (int i = 0; i < 20; ++i) {
      SCOPED_TRACE(testing::Message() << round << " " << i);
      PathRequest request = RandomRequest(map);
      request.forbidden_zones = {"a"};
      if (Chance(0.5)) request.zone_costs = {{"b", Uniform(1, 9)}, {"c", 1000}};
      const auto slack = [&] {
        return Chance(0.4) ? 0 : Uniform(0, 9) * voxel;
      };
      if (Chance(0.2)) request.goal.y = request.start.y + voxel / 50;
      if (Chance(0.7)) {
        request.altitude.lowest =
            std::min(request.start.y, request.goal.y) - slack();
      }
      if (Chance(0.7)) {
        request.altitude.highest =
            std::max(request.start.y, request.goal.y) + slack();
      }
      if (Chance(0.2)) request.other_goals = {PointIn(bounds), PointIn(bounds)};
      if (Chance(0.2)) request.via = {PointIn(bounds)};
      if (Chance(0.3)) request.margin = 2 * voxel;
      if (Chance(0.4)) {
        request.curve =
            CurveRequest{.velocity = PointIn({Vec3(-9), Vec3(9)}) * voxel};
      }
      const Path path = Pathfinder().Find(*snapshot, request);
      ASSERT_TRUE(SameAnswer(path, Pathfinder().Find(fresh, request)));
      if (path.points.empty()) continue;
      ++flown;
      ASSERT_TRUE(oracle.IsFlyable(path.points, request.radius.value()));
      ASSERT_EQ(CheckRoute(*snapshot, {path.points, request.radius, {}, {"a"}})
                    .value(),
                std::nullopt);
      for (const Vec3& point : path.points) {
        ASSERT_GE(point.y, request.altitude.lowest.value_or(-kInfinity));
        ASSERT_LE(point.y, request.altitude.highest.value_or(kInfinity));
      }
    }
  }
  EXPECT_GT(flown, 0);
}

TEST_P(RandomRules, ABandLeavesExactlyTheRoutesWithinIt) {
  Level level;
  AddVoxels(level, RandomVoxelModel());
  const VoxelModel model = *level.voxels;
  const World world(Bake(std::move(level), {}).value());
  const int lowest = UniformInt(0, model.size.y - 3);
  const VoxelBox slab{{0, lowest, 0},
                      {model.size.x, lowest + UniformInt(1, 3), model.size.z}};
  const VoxelFlood flood(
      slab, [&](const Voxel& voxel) { return !model.IsSolid(voxel); });
  for (int i = 0; i < 40; ++i) {
    const Voxel from(PointIn({Vec3(slab.lo), Vec3(slab.hi)}));
    const Voxel to(PointIn({Vec3(slab.lo), Vec3(slab.hi)}));
    const Path path = Find(world, {.start = Vec3(from) + 0.5,
                                   .goal = Vec3(to) + 0.5,
                                   .altitude = {slab.lo.y, slab.hi.y}});
    EXPECT_EQ(path.status == PathStatus::kComplete,
              flood.LabelAt(from) != VoxelFlood::kBlocked &&
                  flood.LabelAt(from) == flood.LabelAt(to));
  }
}

TEST_P(RandomRules, TheCostIsTrueAndNoMoreThanThatOfTheShortPath) {
  World world(BakeIn(Vec3(48)));
  const Aabb middle{Vec3(16), Vec3(32)};
  const AddZone zone{"z",
                     RandomShape(UniformInt(0, kShapeKinds - 2), 100),
                     RandomPose(middle),
                     {"z"}};
  world.Apply(zone).value();
  Oracle inside({}, middle.Grown(1e3));
  inside.Add(zone.shape, zone.pose);
  const double multiplier = Uniform(1, 6);
  const auto cost_of = [&](const std::vector<Vec3>& points) {
    constexpr int kSteps = 2000;
    double cost = 0;
    for (size_t i = 1; i < points.size(); ++i) {
      const Vec3 step = (points[i] - points[i - 1]) / double{kSteps};
      for (int j = 0; j < kSteps; ++j) {
        cost += glm::length(step) *
                (inside.Clearance(points[i - 1] + step * (j + 0.5)) == 0
                     ? multiplier
                     : 1);
      }
    }
    return cost;
  };
  for (int i = 0; i < 5; ++i) {
    const PathRequest request{.start = PointIn(middle.Grown(15)),
                              .goal = PointIn(middle.Grown(15)),
                              .zone_costs = {{"z", multiplier}}};
    const Path path = Find(world, request);
    EXPECT_NEAR(path.cost, cost_of(path.points), 0.005 * path.cost);
    EXPECT_LE(path.cost, 1.005 * cost_of({request.start, request.goal}));
    PathRequest curved = request;
    curved.curve.emplace();
    EXPECT_LE(Find(world, curved).cost, 1.05 * path.cost);
  }
}

AIRLANE_RUN_WITH_SEEDS(RandomRules, 15);

}  // namespace
}  // namespace airlane
