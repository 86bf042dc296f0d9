// Seeded attempts to break promises 1, 2, 3 and 5 of the README.

#include <map>

#include "engine/format/airmap.h"
#include "engine/search/pathfinder.h"
#include "engine/world/world.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

class Promise : public SeededTest {
 protected:
  void AddObstacles(World& world, int count) {
    const Aabb bounds = world.snapshot()->map().grid().bounds();
    for (int i = 0; i < count; ++i) {
      ASSERT_THAT(world.Apply(RandomObstacle(std::to_string(i), bounds)),
                  IsOk());
    }
  }

  Voxel VoxelIn(const VoxelBox& box) {
    return {UniformInt(box.lo.x, box.hi.x - 1),
            UniformInt(box.lo.y, box.hi.y - 1),
            UniformInt(box.lo.z, box.hi.z - 1)};
  }

  // Adds, moves or removes one of a few obstacles, and mirrors that in
  // `present`.
  Edit RandomEdit(std::map<std::string, AddObstacle>& present,
                  const Grid& grid) {
    AddObstacle fresh =
        RandomObstacle(std::to_string(UniformInt(0, 7)), grid.bounds());
    const auto [entry, added] = present.try_emplace(fresh.name, fresh);
    if (added) return fresh;
    if (Chance(0.3)) {
      present.erase(entry);
      return RemoveObstacle{fresh.name};
    }
    Pose& pose = entry->second.pose;
    if (Chance(0.5)) {
      pose = fresh.pose;
      return MoveObstacle{fresh.name, pose.position, pose.rotation};
    }
    pose.position += PointIn({Vec3(-2), Vec3(2)}) * grid.voxel_size();
    return MoveObstacle{fresh.name, pose.position};
  }

  Pathfinder pathfinder_;
};

void ExpectEndsAsAsked(const Path& path, const PathRequest& request) {
  const double slack = 1e-6;
  EXPECT_LE(glm::distance(path.points.front(), request.start),
            path.start_snapped ? request.snap_distance + slack : 0);
  if (path.status != PathStatus::kComplete) {
    EXPECT_TRUE(request.allow_partial);
    return;
  }
  EXPECT_LE(glm::distance(path.points.back(), request.goal),
            request.goal_tolerance +
                (path.goal_snapped ? request.snap_distance + slack : 0));
}

TEST_P(Promise, EveryPathIsFlyable) {
  const MapPtr map = RandomMap();
  World world(map);
  AddObstacles(world, UniformInt(0, 6));
  const auto snapshot = world.snapshot();
  const Oracle oracle(*snapshot);
  int paths = 0;
  for (int i = 0; i < 300; ++i) {
    SCOPED_TRACE(i);
    const PathRequest request = RandomRequest(*map);
    const Path path = pathfinder_.Find(*snapshot, request);
    if (request.max_expansions > 0) {
      EXPECT_LE(path.expansions, request.max_expansions);
    }
    if (path.status != PathStatus::kComplete &&
        path.status != PathStatus::kPartial) {
      EXPECT_THAT(path.points, testing::IsEmpty());
      continue;
    }
    ++paths;
    ASSERT_TRUE(oracle.IsFlyable(path.points, request.radius.value_or(0)));
    ExpectEndsAsAsked(path, request);
  }
  EXPECT_GT(paths, 10);
}

TEST_P(Promise, ARouteWithRoomIsFound) {
  const MapPtr map = RandomMap();
  World world(map);
  AddObstacles(world, UniformInt(0, 3));
  const auto snapshot = world.snapshot();
  const Oracle oracle(*snapshot);
  const Grid& grid = map->grid();
  const double radius = map->layers().front().radius();

  // A lattice of its own, unrelated to the voxels. A step between two of its
  // points has the room of either end, less half the step.
  const double step = 0.93 * grid.voxel_size();
  const auto point_at = [&](const Voxel& v) {
    return grid.bounds().lo + Vec3(v) * step;
  };
  const VoxelBox lattice{Voxel(0), Voxel(grid.bounds().size() / step)};
  const VoxelFlood roomy(lattice, [&](const Voxel& v) {
    return oracle.Clearance(point_at(v)) >=
           radius + 2.6 * grid.voxel_size() + step / 2;
  });
  int routes = 0;
  for (int i = 0; i < 20'000 && routes < 100; ++i) {
    const Voxel a = VoxelIn(lattice);
    const Voxel b = VoxelIn(lattice);
    if (roomy.LabelAt(a) == VoxelFlood::kBlocked ||
        roomy.LabelAt(a) != roomy.LabelAt(b)) {
      continue;
    }
    ++routes;
    ASSERT_EQ(pathfinder_.Find(*snapshot, {point_at(a), point_at(b)}).status,
              PathStatus::kComplete);
  }
  EXPECT_GT(routes, 0);
}

TEST_P(Promise, UnreachableMeansNoRouteInTheBakedSpace) {
  const MapPtr map = RandomMap();
  World world(map);
  AddObstacles(world, 10);
  const auto snapshot = world.snapshot();
  const Octree& tree = snapshot->view(0).tree();
  const VoxelFlood flood(
      tree.extent(), [&](const Voxel& v) { return tree.BoxAt(v).has_value(); });
  const auto center = [&](const Voxel& v) {
    return map->grid().ToWorld(GridPoint(v) + 0.5);
  };
  const Oracle oracle(*snapshot);
  const auto is_in_between = [&](const Voxel& v) {
    return flood.LabelAt(v) == VoxelFlood::kBlocked &&
           oracle.Clearance(center(v)) > map->layers()[0].radius();
  };
  for (int i = 0; i < 200; ++i) {
    const Voxel a = VoxelIn(tree.extent());
    const Voxel b = VoxelIn(tree.extent());
    PathStatus expected = flood.LabelAt(a) == flood.LabelAt(b)
                              ? PathStatus::kComplete
                              : PathStatus::kUnreachable;
    // An end in a blocked voxel may yet be free by the true shapes.
    if (is_in_between(a) || is_in_between(b)) continue;
    if (flood.LabelAt(b) == VoxelFlood::kBlocked) {
      expected = PathStatus::kGoalBlocked;
    }
    if (flood.LabelAt(a) == VoxelFlood::kBlocked) {
      expected = PathStatus::kStartBlocked;
    }
    PathRequest request{
        .start = center(a), .goal = center(b), .snap_distance = 0};
    ASSERT_EQ(pathfinder_.Find(*snapshot, request).status, expected);

    // The least budget may leave a route unfound, but cannot blur that verdict.
    request.max_expansions = 1;
    const PathStatus hurried = pathfinder_.Find(*snapshot, request).status;
    ASSERT_EQ(hurried == PathStatus::kBudgetExhausted ? PathStatus::kComplete
                                                      : hurried,
              expected);
  }
}

TEST_P(Promise, AVoxelLevelBakesExactly) {
  Level level;
  VoxelModel model = RandomVoxelModel();
  model.cell_size = Chance(0.5) ? 1 : Uniform(0.1, 3);
  model.origin = PointIn({Vec3(-1000), Vec3(1000)});
  AddVoxels(level, model);
  const MapPtr map = Bake(level, {.voxel_size = model.cell_size}).value();
  const Snapshot snapshot(map);
  const VoxelBox cells{Voxel(0), model.size};
  const Octree& tree = map->layers().front().tree();
  ASSERT_EQ(tree.extent(), cells);
  ForEachVoxel(cells, 1, [&](const Voxel& v) {
    ASSERT_NE(tree.BoxAt(v).has_value(), model.IsSolid(v));
  });

  const VoxelFlood flood(cells,
                         [&](const Voxel& v) { return !model.IsSolid(v); });
  const Oracle oracle(snapshot);
  const auto center = [&](const Voxel& v) {
    return model.origin + (Vec3(v) + 0.5) * model.cell_size;
  };
  for (int i = 0; i < 100; ++i) {
    const Voxel a = VoxelIn(cells);
    const Voxel b = VoxelIn(cells);
    if (model.IsSolid(a) || model.IsSolid(b)) continue;
    const Path path = pathfinder_.Find(snapshot, {center(a), center(b)});
    const bool joined = flood.LabelAt(a) == flood.LabelAt(b);
    ASSERT_EQ(path.status,
              joined ? PathStatus::kComplete : PathStatus::kUnreachable);
    if (joined) {
      ASSERT_TRUE(oracle.IsFlyable(path.points, 0));
    }
  }
}

TEST_P(Promise, UpdatesEqualARebake) {
  Level level;
  BakeOptions options;
  RandomScene(level, options);
  const MapPtr map = Bake(level, options).value();
  World edited(map);
  std::map<std::string, AddObstacle> present;
  for (int i = 0; i < 40; ++i) {
    ASSERT_THAT(edited.Apply(RandomEdit(present, map->grid())), IsOk());
  }

  std::vector<Edit> adds;
  std::vector<Edit> removes;
  for (const auto& [name, obstacle] : present) {
    adds.emplace_back(obstacle);
    removes.emplace_back(RemoveObstacle{name});
    level.solids.push_back(
        Solid::Create(obstacle.shape, obstacle.pose).value());
  }
  World direct(map);
  ASSERT_THAT(direct.Apply(adds), IsOk());
  const MapPtr rebaked = Bake(level, options).value();
  for (size_t layer = 0; layer < map->layers().size(); ++layer) {
    EXPECT_EQ(BoxesOf(edited.snapshot()->view(layer).tree()),
              BoxesOf(rebaked->layers()[layer].tree()));
  }
  for (int i = 0; i < 100; ++i) {
    const PathRequest request = RandomRequest(*map);
    ASSERT_TRUE(SameAnswer(pathfinder_.Find(*edited.snapshot(), request),
                           pathfinder_.Find(*direct.snapshot(), request)));
  }

  ASSERT_THAT(edited.Apply(removes), IsOk());
  const auto emptied = edited.snapshot();
  for (size_t layer = 0; layer < map->layers().size(); ++layer) {
    const View& view = emptied->view(layer);
    EXPECT_EQ(view.tree().root(), view.layer().tree().root());
  }
}

TEST_P(Promise, AnswersAreTheSameOnAnyNumberOfThreads) {
  Level level;
  BakeOptions options;
  RandomScene(level, options);
  options.threads = 1;
  const MapPtr map = Bake(level, options).value();
  options.threads = 5;
  const std::string file = EncodeAirmap(*Bake(level, options).value()).value();
  ASSERT_EQ(EncodeAirmap(*map).value(), file);

  // One side keeps its pathfinder and asks forwards. The other loads the map
  // from the file, asks backwards, and starts each search afresh.
  World first(map);
  World second(DecodeAirmap(file, 3).value());
  for (int i = 0; i < 6; ++i) {
    const Edit edit = RandomObstacle(std::to_string(i), map->grid().bounds());
    ASSERT_THAT(first.Apply(edit), IsOk());
    ASSERT_THAT(second.Apply(edit), IsOk());
  }
  std::vector<std::pair<PathRequest, Path>> answers;
  for (int i = 0; i < 150; ++i) {
    const PathRequest request = RandomRequest(*map);
    answers.emplace_back(request, pathfinder_.Find(*first.snapshot(), request));
  }
  for (; !answers.empty(); answers.pop_back()) {
    const auto& [request, path] = answers.back();
    ASSERT_TRUE(
        SameAnswer(Pathfinder().Find(*second.snapshot(), request), path));
  }
}

AIRLANE_RUN_WITH_SEEDS(Promise, 20);

}  // namespace
}  // namespace airlane
