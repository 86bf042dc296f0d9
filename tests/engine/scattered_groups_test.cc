// Groups whose members are far apart.

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "engine/search/pathfinder.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

TEST(Groups, InAColumnOrOnOneSpotGetNoNeedlessPoints) {
  const Snapshot snapshot(TwoRooms());
  const std::vector<Vec3> lead =
      Pathfinder().Find(snapshot, kThroughTheDoor).points;
  GroupRequest group{.each = kThroughTheDoor};
  for (int i = 0; i < 60; ++i) {
    group.starts.push_back(glm::mix(lead[0], lead[1], i % 20 / 25.0));
  }
  const std::vector<Path> paths =
      Pathfinder().FindGroup(snapshot, group).value();
  for (const Path& path : paths) {
    EXPECT_EQ(path.points.size(), lead.size());
  }
}

// A wall that is open only at its far end, and a short one in front of it.
MapPtr LongWall() {
  Level level;
  level.solids = {BoxBetween({0, 0, 20}, {240, 8, 21}),
                  BoxBetween({16, 0, 28}, {28, 8, 29})};
  return BakeIn({256, 8, 48}, level);
}

TEST(Groups, DoNotTakeARouteBehindAWallForTheLeastLength) {
  const Snapshot snapshot(LongWall());
  const GroupRequest group{{{22, 4, 18}, {20, 4, 32}}, {.goal = {22, 4, 24}}};
  const std::vector<Path> paths =
      Pathfinder().FindGroup(snapshot, group).value();
  EXPECT_GT(paths[0].length, 400);
  EXPECT_NEAR(paths[1].length, 5 + 1 + std::hypot(6, 4), 0.1);
}

// Three walls, each with two doorways, and spheres in the rooms between them.
class ScatteredGroup : public SeededTest {
 protected:
  ScatteredGroup() : world_(BakeIn(kBounds.hi, Rooms())) {
    group_.each.goal = {3, Uniform(20, 44), Uniform(3, 61)};
    while (group_.starts.size() < 500) {
      group_.starts.push_back(PointIn(kBounds));
    }
  }

  Level Rooms() {
    Level level;
    for (const double x : {30, 62, 94}) {
      const double z = Uniform(4, 20);
      level.solids.push_back(BoxBetween({x, 0, 0}, {x + 2, 64, z}));
      level.solids.push_back(BoxBetween({x, 0, z + 6}, {x + 2, 64, z + 30}));
      level.solids.push_back(BoxBetween({x, 0, z + 36}, {x + 2, 64, 64}));
      for (int i = 0; i < 8; ++i) {
        const Vec3 center = PointIn({{x + 10, 0, 0}, {x + 24, 64, 64}});
        level.solids.push_back(Solid::Create(Sphere{5}, {center}).value());
      }
    }
    return level;
  }

  void ExpectSafeShortAndCheap() {
    const SnapshotPtr snapshot = world_.snapshot();
    const Oracle oracle(*snapshot);
    Pathfinder pathfinder;
    const std::vector<Path> paths =
        pathfinder.FindGroup(*snapshot, group_).value();
    PathRequest request = group_.each;
    std::vector<double> ratios;
    uint32_t expansions = 0;
    uint32_t expansions_alone = 0;
    for (size_t i = 0; i < paths.size(); ++i) {
      request.start = group_.starts[i];
      const Path alone = pathfinder.Find(*snapshot, request);
      ASSERT_EQ(paths[i].status, alone.status);
      if (alone.length == 0) continue;
      ExpectAnswers(request, paths[i], alone);
      ASSERT_TRUE(oracle.IsFlyable(paths[i].points, 0));
      ratios.push_back(paths[i].length / alone.length);
      expansions += paths[i].expansions;
      expansions_alone += alone.expansions;
    }
    ASSERT_GT(ratios.size(), 100);
    EXPECT_LT(std::reduce(ratios.begin(), ratios.end()),
              1.005 * static_cast<double>(ratios.size()));
    EXPECT_LT(expansions, expansions_alone * 2 / 3);
    EXPECT_LT(std::ranges::max(ratios), 1.12);
  }

  static void ExpectAnswers(const PathRequest& request, const Path& path,
                            const Path& alone) {
    EXPECT_EQ(path.points.front(),
              alone.start_snapped ? alone.points.front() : request.start);
    EXPECT_NEAR(glm::distance(path.points.back(), request.goal),
                glm::distance(alone.points.back(), request.goal), 1e-3);
    for (const Vec3& point : path.points) {
      EXPECT_GE(point.y, request.altitude.lowest.value_or(0));
      EXPECT_LE(point.y, request.altitude.highest.value_or(64));
    }
  }

  static inline const Aabb kBounds{Vec3(0), {128, 64, 64}};
  World world_;
  GroupRequest group_;
};

TEST_P(ScatteredGroup, SearchesLess) { ExpectSafeShortAndCheap(); }

TEST_P(ScatteredGroup, KeepsClearOfObstacles) {
  for (int i = 0; i < 20; ++i) {
    const Vec3 center = PointIn({{10, 0, 0}, kBounds.hi});
    ASSERT_THAT(world_.Apply(AddObstacle{
                    "ball" + std::to_string(i), Sphere{4}, {center}}),
                IsOk());
  }
  ExpectSafeShortAndCheap();
}

TEST_P(ScatteredGroup, KeepsToItsBand) {
  group_.each.altitude = {Uniform(10, 20), Uniform(44, 54)};
  ExpectSafeShortAndCheap();
}

TEST_P(ScatteredGroup, StopsAtItsTolerance) {
  group_.each.goal_tolerance = 12;
  ExpectSafeShortAndCheap();
}

TEST_P(ScatteredGroup, SharesItsPartialPathsWhenItIsCutOff) {
  for (const double x : {10, 110}) {
    ASSERT_THAT(world_.Apply(BoxObstacle("seal" + std::to_string(x),
                                         {x, -1, -1}, {x + 1, 65, 65})),
                IsOk());
  }
  group_.each.allow_partial = true;
  ExpectSafeShortAndCheap();
}

TEST_P(ScatteredGroup, HoldsEachMemberToTheBudget) {
  group_.each.max_expansions = 6;
  group_.each.allow_partial = true;
  const Oracle oracle(*world_.snapshot());
  const std::vector<Path> paths =
      Pathfinder().FindGroup(*world_.snapshot(), group_).value();
  uint32_t most = 0;
  for (const Path& path : paths) {
    most = std::max(most, path.expansions);
    if (path.points.empty()) continue;
    ASSERT_TRUE(oracle.IsFlyable(path.points, 0));
    EXPECT_EQ(path.points.back() == group_.each.goal,
              path.status == PathStatus::kComplete);
  }
  EXPECT_EQ(most, 6);
}

AIRLANE_RUN_WITH_SEEDS(ScatteredGroup, 3);

// Corridors one voxel wide, with a few rings, so routes often lead back the way
// that a search has come.
class GroupInAMaze : public SeededTest {
 protected:
  static constexpr int kRooms = 40;  // Along each side.
  static constexpr int kSide = 2 * kRooms + 1;

  Voxel RandomRoom() {
    return {2 * UniformInt(0, kRooms - 1) + 1, 0,
            2 * UniformInt(0, kRooms - 1) + 1};
  }

  MapPtr Maze() {
    std::set<std::pair<int, int>> open;
    for (std::vector<Voxel> trail = {RandomRoom()}; !trail.empty();) {
      const Voxel at = trail.back();
      open.emplace(at.x, at.z);
      std::vector<Voxel> steps;
      for (const Voxel& step :
           {Voxel(1, 0, 0), Voxel(-1, 0, 0), Voxel(0, 0, 1), Voxel(0, 0, -1)}) {
        const Voxel next = at + 2 * step;
        if (std::min(next.x, next.z) > 0 && std::max(next.x, next.z) < kSide &&
            (!open.contains({next.x, next.z}) || Chance(0.03))) {
          steps.push_back(step);
        }
      }
      if (steps.empty()) {
        trail.pop_back();
        continue;
      }
      const Voxel step = steps[static_cast<size_t>(
          UniformInt(0, static_cast<int>(steps.size()) - 1))];
      open.emplace(at.x + step.x, at.z + step.z);
      trail.push_back(at + 2 * step);
    }
    Level level;
    ForEachVoxel({Voxel(0), {kSide, 1, kSide}}, 1, [&](const Voxel& at) {
      if (open.contains({at.x, at.z})) return;
      level.solids.push_back(BoxBetween(Vec3(at) + 0.1, Vec3(at) + 0.9));
    });
    return BakeIn({kSide, 1, kSide}, level);
  }
};

TEST_P(GroupInAMaze, NeverComesToAPointTwice) {
  const Snapshot snapshot(Maze());
  const Oracle oracle(snapshot);
  for (int round = 0; round < 20; ++round) {
    GroupRequest group{.each = {.goal = Vec3(RandomRoom()) + 0.5}};
    while (group.starts.size() < 300) {
      const Vec3 start = Vec3(RandomRoom()) + 0.5;
      if (start != group.each.goal) group.starts.push_back(start);
    }
    const std::vector<Path> paths =
        Pathfinder().FindGroup(snapshot, group).value();
    for (const Path& path : paths) {
      ASSERT_EQ(path.status, PathStatus::kComplete);
      std::set<std::array<double, 3>> passed;
      for (const Vec3& point : path.points) {
        ASSERT_TRUE(passed.insert({point.x, point.y, point.z}).second);
      }
      if (round == 0 && path.reused) {
        ASSERT_TRUE(oracle.IsFlyable(path.points, 0));
      }
    }
  }
}

AIRLANE_RUN_WITH_SEEDS(GroupInAMaze, 3);

}  // namespace
}  // namespace airlane
