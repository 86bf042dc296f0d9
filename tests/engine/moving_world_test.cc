// Searches stay short among obstacles, and long work can be bounded, sliced and
// taken up again.

#include <cmath>
#include <random>
#include <thread>

#include "engine/search/pathfinder.h"
#include "engine/search/sliced_search.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

using testing::HasSubstr;

class Detour : public testing::Test {
 protected:
  Detour() { world_.Apply(DetourWall()).value(); }

  World world_{Cluttered()};
  Pathfinder pathfinder_;
};

TEST_F(Detour, ACoarseRouteLeadsTheSearchRoundAWall) {
  const Path flooded = Find(world_, kDetour);
  const Path guided = Find(world_, {kDetour.start, kDetour.goal});
  ASSERT_EQ(guided.status, PathStatus::kComplete);
  EXPECT_LT(guided.expansions, flooded.expansions / 3);
  EXPECT_LT(guided.length, 1.03 * flooded.length);
  EXPECT_TRUE(Oracle(*world_.snapshot()).IsFlyable(guided.points, 0));
}

TEST_F(Detour, ThreadsThatWorkOutRegionsTogetherAgree) {
  const PathRequest request{kDetour.start, kDetour.goal};
  std::array<Path, 4> paths;
  {
    std::vector<std::jthread> threads;
    threads.reserve(paths.size());
    for (Path& path : paths) {
      threads.emplace_back([&] { path = Find(world_, request); });
    }
  }
  World other(Cluttered());
  other.Apply(DetourWall()).value();
  for (const Path& path : paths) {
    EXPECT_TRUE(SameAnswer(path, Find(other, request)));
  }
}

TEST_F(Detour, APathfindersLimitHoldsWhateverTheRequestAsksFor) {
  PathRequest request = kDetour;
  for (const uint32_t asked : {0U, 500U, 99'999U}) {
    request.max_expansions = asked;
    const Path path = Pathfinder({}, 500).Find(*world_.snapshot(), request);
    EXPECT_EQ(path.status, PathStatus::kBudgetExhausted);
    EXPECT_EQ(path.expansions, 500);
    EXPECT_THAT(path.message, HasSubstr("budget of 500 expansions"));
  }
  request.other_goals = {kDetour.goal + 1.0, kDetour.goal + 2.0};
  EXPECT_EQ(Pathfinder({}, 500).Find(*world_.snapshot(), request).expansions,
            500);
}

TEST_F(Detour, SlicesOnOtherThreadsGiveTheSameAnswer) {
  SlicedSearch search(pathfinder_, world_.snapshot(), kDetour);
  int slices = 1;
  while (!search.Continue({})) ++slices;
  EXPECT_GT(slices, 20);
  EXPECT_TRUE(SameAnswer(search.Continue({}).value(), Find(world_, kDetour)));
}

TEST_F(Detour, SlicesOnOtherThreadsCanBeAbandoned) {
  for (const int slices : {0, 3}) {
    SlicedSearch search(pathfinder_, world_.snapshot(), kDetour);
    for (int i = 0; i < slices; ++i) EXPECT_FALSE(search.Continue({}));
  }
  EXPECT_TRUE(SameAnswer(pathfinder_.Find(*world_.snapshot(), kDetour),
                         Find(world_, kDetour)));
}

TEST_F(Detour, GoalsThatABandSealsOffCostOneFlood) {
  PathRequest request{.start = kDetour.start,
                      .goal = kDetour.goal,
                      .allow_partial = true,
                      .altitude = {0, 60}};
  const Path one = Find(world_, request);
  ASSERT_EQ(one.failure.value().cause, Failure::Cause::kAltitude);
  for (int i = 1; i < 16; ++i) request.other_goals.emplace_back(120, 2, 2 + i);
  const Path many = Find(world_, request);
  EXPECT_EQ(many.status, PathStatus::kPartial);
  EXPECT_EQ(many.failure, one.failure);
  EXPECT_LT(many.expansions, 2 * one.expansions);
  EXPECT_TRUE(Oracle(*world_.snapshot()).IsFlyable(many.points, 0));

  request.other_goals.emplace_back(2, 2, 2);
  EXPECT_EQ(Find(world_, request).points.back(), Vec3(2));
}

// A region may hold both sides of a wall, which misleads a coarse route.
TEST(ACoarseRoute, AmongManyWallsLeavesNoPathFarLongerThanTheBest) {
  const MapPtr map = BakeIn(Vec3(128));
  std::mt19937 random;
  const auto place = [&] { return static_cast<double>(20 + random() % 100); };
  double worst = 0;
  for (int scene = 0; scene < 60; ++scene) {
    World world(map);
    for (int wall = 0; wall < 6; ++wall) {
      Vec3 size{place(), place(), place()};
      size[wall % 3] = 1;
      world
          .Apply(AddObstacle{std::to_string(wall),
                             Cuboid{size},
                             {Vec3{place(), place(), place()}}})
          .value();
    }
    for (int trip = 0; trip < 20; ++trip) {
      PathRequest request{Vec3{place(), place(), place()},
                          Vec3{place(), place(), place()}};
      const Path path = Find(world, request);
      request.search.weight = 1;
      if (path.length > 0) {
        worst = std::max(worst, path.length / Find(world, request).length);
      }
    }
  }
  EXPECT_LT(worst, 1.12);
}

// A face on the plane between two chunks leaves the rasterizer's tests in
// doubt.
TEST(ATurnedBox, LeavesNothingBehindWhereverItHasBeen) {
  const MapPtr map = BakeIn(Vec3(192));
  for (int turn = 0; turn < 20; ++turn) {
    const Rotation rotation{0, std::sin(0.07 * turn), 0, std::cos(0.07 * turn)};
    const AddObstacle box{
        "box", Cuboid{{60, 20, 40}}, {{80 + turn, 54, 90}, rotation}};
    World moved(map);
    moved
        .Apply(AddObstacle{
            "box", box.shape, {box.pose.position - Vec3(9, 0, 0), rotation}})
        .value();
    moved.Apply(MoveObstacle{"box", box.pose.position}).value();
    World placed(map);
    placed.Apply(box).value();
    ASSERT_EQ(BoxesOf(moved.snapshot()->view(0).tree()),
              BoxesOf(placed.snapshot()->view(0).tree()));
    moved.Apply(RemoveObstacle{"box"}).value();
    ASSERT_FALSE(moved.snapshot()->view(0).has_obstacles());
  }
}

class InterruptedWork : public testing::TestWithParam<PathRequest> {};

TEST_P(InterruptedWork, IsKeptFromOneRevisionToTheNext) {
  Level level;
  level.solids = {BoxBetween({0, 0, 0}, {200, 2, 200})};
  const MapPtr map = Bake(level, {.voxel_size = 1,
                                  .radii = {0},
                                  .walkers = {Walker{0.5, 2, 0.75}},
                                  .bounds = Aabb{Vec3(0), {200, 100, 200}}})
                         .value();
  const std::vector<Edit> edits = {
      AddZone{"storm", Sphere{60}, {{100, 20, 100}}, {"no"}},
      AddObstacle{"ship", Sphere{50}, {{100, 20, 30}}}};
  World world(map);
  world.Apply(edits).value();
  const PathRequest& request = GetParam();

  // Each try is cut short at its first poll, and the world moves on between.
  int tries = 0;
  for (bool done = false; !done; ++tries) {
    ASSERT_LT(tries, 1000);
    const Edit move = SetBody{"bat", Sphere{1}, {{3, 9, tries}}};
    world.Apply(std::span(&move, 1)).value();
    const auto stop = [] { return true; };
    const SpaceKey key{0, request.ignore, request.forbidden_zones};
    done = request.locomotion == Locomotion::kFly
               ? world.snapshot()->ViewFor(key, stop).ok()
               : world.snapshot()
                     ->SurfacesFor(key.ignore, key.forbidden_zones, stop)
                     .ok();
  }
  EXPECT_GT(tries, 5);

  World fresh(map);
  fresh.Apply(edits).value();
  const Path path = Find(world, request);
  EXPECT_EQ(path.status, PathStatus::kComplete);
  EXPECT_TRUE(SameAnswer(path, Find(fresh, request)));
  const SpaceKey key{0, request.ignore, request.forbidden_zones};
  EXPECT_EQ(
      BoxesOf(world.snapshot()->ViewFor(key, NeverInterrupt).value()->tree()),
      BoxesOf(fresh.snapshot()->ViewFor(key, NeverInterrupt).value()->tree()));
}

PathRequest Across(Ignore ignore, Tags forbidden, Locomotion locomotion) {
  return {.start = {5, 2.5, 60},
          .goal = {195, 2.5, 60},
          .ignore = std::move(ignore),
          .forbidden_zones = std::move(forbidden),
          .locomotion = locomotion};
}

INSTANTIATE_TEST_SUITE_P(
    Kinds, InterruptedWork,
    testing::Values(Across({}, {"no"}, Locomotion::kFly),
                    Across({{"ship"}}, {}, Locomotion::kFly),
                    Across({{"ship"}}, {"no"}, Locomotion::kFly),
                    Across({{"ship"}}, {"no"}, Locomotion::kWalk)),
    [](const auto& kind) { return std::to_string(kind.index); });

class SolidTables : public SeededTest {
 protected:
  Zone RandomItem(int number) {
    const AddZone zone = RandomZone(std::to_string(number), kBounds);
    // Some share a centre, which leaves only their names to tell them apart.
    const Pose pose = Chance(0.2) ? Pose() : zone.pose;
    return {zone.name,
            "",
            Solid::Create(zone.shape, pose).value(),
            {std::to_string(UniformInt(0, 99))}};
  }

  static inline const Aabb kBounds{Vec3(-50), Vec3(50)};
};

TEST_P(SolidTables, FindWhatALookAtEveryItemWouldInAnOrderWithNoHistory) {
  SolidTable<Zone> table;
  for (int round = 0; round < 20; ++round) {
    const SolidTable<Zone> before = table;
    const size_t size_before = before.size();
    for (int i = 0; i < 30; ++i) {
      const int number = UniformInt(0, 150);
      if (Chance(0.3)) {
        table.Erase(std::to_string(number));
      } else {
        table.Put(RandomItem(number));
      }
    }
    size_t still_there = 0;
    before.ForEachIn(kBounds.Grown(1e6), [&](const Zone& zone) {
      still_there += before.Find(zone.name) == &zone ? 1U : 0U;
    });
    ASSERT_EQ(still_there, size_before);

    SolidTable<Zone> fresh;
    for (const Zone* zone : table.SortedByName()) fresh.Put(*zone);
    const Aabb box = Aabb{Vec3(0), Vec3(20)}.Grown(Uniform(-9, 20));
    const Tags tags = {std::to_string(round), "7"};
    const auto query = [&](const SolidTable<Zone>& each) {
      std::vector<std::string> names;
      each.ForEachIn(box,
                     [&](const Zone& zone) { names.push_back(zone.name); });
      each.ForEachTagged(
          tags, [&](const Zone& zone) { names.push_back("#" + zone.name); });
      return names;
    };
    std::vector<std::string> expected;
    table.ForEach([&](const Zone& zone) {
      if (zone.bounds().Touches(box)) expected.push_back(zone.name);
      if (zone.HasAny(tags)) expected.push_back("#" + zone.name);
    });
    ASSERT_THAT(query(table), testing::UnorderedElementsAreArray(expected));
    ASSERT_EQ(query(table), query(fresh));
  }
}

AIRLANE_RUN_WITH_SEEDS(SolidTables, 4);

}  // namespace
}  // namespace airlane
