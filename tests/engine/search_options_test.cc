#include <set>

#include "engine/search/astar/cell_graph.h"
#include "engine/search/pathfinder.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

std::vector<SearchOptions> EveryCombination() {
  std::vector<SearchOptions> all = {{}};
  const auto vary = [&](auto field, auto... others) {
    for (const SearchOptions& base : std::vector(all)) {
      ((all.emplace_back(base).*field = others), ...);
    }
  };
  vary(&SearchOptions::algorithm, Algorithm::kGreedy, Algorithm::kDijkstra);
  vary(&SearchOptions::heuristic, Heuristic::kEuclidean, Heuristic::kManhattan);
  vary(&SearchOptions::weight, 2.5);
  vary(&SearchOptions::unit_cost, true);
  vary(&SearchOptions::large_cell_bias, 3.0);
  vary(&SearchOptions::graph, Graph::kLeaves, Graph::kVoxels);
  vary(&SearchOptions::waypoints, Waypoints::kCenters);
  vary(&SearchOptions::smoothing, Smoothing::kStringPulling, Smoothing::kNone);
  return all;
}

class Options : public testing::Test {
 protected:
  Path With(const SearchOptions& search) const {
    return Pathfinder().Find(snapshot_, {.start = {5.5, 5.5, 5.5},
                                         .goal = {60.5, 9.5, 5.5},
                                         .search = search,
                                         .trace = true});
  }

  const Snapshot snapshot_{TwoRooms()};
};

TEST_F(Options, TradeExpansionsAsTheTextbookSays) {
  const auto on_leaves = [&](SearchOptions search) {
    search.graph = Graph::kLeaves;
    search.heuristic = Heuristic::kEuclidean;
    return With(search).expansions;
  };
  const uint32_t astar = on_leaves({});
  EXPECT_GT(on_leaves({.algorithm = Algorithm::kDijkstra}), astar);
  EXPECT_EQ(on_leaves({.algorithm = Algorithm::kDijkstra}),
            on_leaves({.weight = 0}));
  EXPECT_LT(on_leaves({.weight = 2}), astar);
  EXPECT_LT(on_leaves({.algorithm = Algorithm::kGreedy}), astar);
  EXPECT_LT(on_leaves({.large_cell_bias = 8}), astar);
  EXPECT_LT(With({}).expansions, astar);
}

TEST_F(Options, VoxelCentersWithManhattanGiveTheGridsShortestPath) {
  const Path path = With({.heuristic = Heuristic::kManhattan,
                          .graph = Graph::kVoxels,
                          .waypoints = Waypoints::kCenters,
                          .smoothing = Smoothing::kNone});
  // Up to the doorway's corner at 28, and down again.
  EXPECT_EQ(path.length, 55 + (23 + 19) + (23 + 23));
  EXPECT_EQ(path.points.size(), 144);
}

TEST_F(Options, UnitCostWithDijkstraTakesTheFewestCells) {
  const auto cells = [&](bool unit_cost) {
    return With({.algorithm = Algorithm::kDijkstra,
                 .unit_cost = unit_cost,
                 .graph = Graph::kLeaves,
                 .waypoints = Waypoints::kCenters,
                 .smoothing = Smoothing::kNone})
        .points.size();
  };
  EXPECT_LT(cells(true), cells(false));
}

TEST_F(Options, EachSmoothingShortensThePath) {
  const auto smoothed = [&](Smoothing smoothing) {
    return With({.graph = Graph::kLeaves,
                 .waypoints = Waypoints::kCenters,
                 .smoothing = smoothing});
  };
  const Path none = smoothed(Smoothing::kNone);
  const Path pulled = smoothed(Smoothing::kStringPulling);
  EXPECT_THAT(pulled.points, testing::IsSubsetOf(none.points));
  EXPECT_LT(pulled.length, none.length);
  EXPECT_LT(smoothed(Smoothing::kFull).length, pulled.length);
  EXPECT_EQ(pulled.trace.value().raw_points, none.points);
}

TEST_F(Options, ATraceListsTheCellsInOrderAndChangesNothing) {
  const Path traced = With({});
  const std::vector<Aabb> cells = traced.trace.value().cells;
  ASSERT_EQ(cells.size(), traced.expansions);
  EXPECT_TRUE(cells.front().Contains(traced.points.front()));
  for (auto cell = cells.begin() + 1; cell != cells.end(); ++cell) {
    EXPECT_TRUE(std::any_of(cells.begin(), cell, [&](const Aabb& earlier) {
      return earlier.Touches(*cell);
    }));
  }
  EXPECT_EQ(Pathfinder()
                .Find(snapshot_, {traced.points.front(), traced.points.back()})
                .points,
            traced.points);
}

class RandomTrees : public SeededTest {};

// Splits cubes until they are all free or all blocked, by asking each voxel.
void CollectLeaves(const Octree& tree, const Cube& cube,
                   std::vector<VoxelBox>& leaves) {
  const VoxelBox voxels = cube.voxels().Clipped(tree.extent());
  if (voxels.empty()) return;
  double free = 0;
  ForEachVoxel(voxels, 1,
               [&](const Voxel& voxel) { free += tree.BoxAt(voxel) ? 1 : 0; });
  // Within a chunk, what lies outside the extent is stored as blocked.
  if (free == (cube.level < kChunkLevel ? cube.voxels() : voxels).volume()) {
    leaves.push_back(voxels);
  } else if (free > 0) {
    for (unsigned i = 0; i < 8; ++i) CollectLeaves(tree, cube.Child(i), leaves);
  }
}

TEST_P(RandomTrees, LeafNeighboursEqualBruteForceAdjacency) {
  const SnapshotPtr snapshot = RandomWorld()->snapshot();
  const Octree& tree = snapshot->view(0).tree();
  std::vector<VoxelBox> leaves;
  CollectLeaves(tree, tree.cube(), leaves);
  ASSERT_EQ(CellGraph::CountCells(tree, Graph::kLeaves), leaves.size());

  absl::flat_hash_map<uint64_t, uint64_t> leaf_of;
  for (const VoxelBox& leaf : leaves) {
    ForEachVoxel(leaf, 1, [&](const Voxel& voxel) {
      leaf_of[MortonKey(voxel)] = MortonKey(leaf.lo);
    });
  }
  CellGraph graph(tree, Graph::kLeaves, {}, nullptr);
  for (const VoxelBox& leaf : leaves) {
    ASSERT_EQ(graph.CellAt(leaf.hi - 1).voxels, leaf);
    std::set<uint64_t> expected;
    ForEachVoxel(
        leaf.Grown(1).Clipped(tree.extent()), 1, [&](const Voxel& voxel) {
          const Voxel out =
              glm::abs(voxel - glm::clamp(voxel, leaf.lo, leaf.hi - 1));
          const auto other = leaf_of.find(MortonKey(voxel));
          if (out.x + out.y + out.z == 1 && other != leaf_of.end()) {
            expected.insert(other->second);
          }
        });
    std::vector<uint64_t> found;
    graph.ForEachNeighbour(leaf, [&](const Box& cell) {
      found.push_back(MortonKey(cell.voxels.lo));
    });
    std::sort(found.begin(), found.end());
    ASSERT_EQ(found, std::vector(expected.begin(), expected.end()));
  }
}

AIRLANE_RUN_WITH_SEEDS(RandomTrees, 10);

class RandomOptions : public SeededTest {};

TEST_P(RandomOptions, EveryCombinationIsSafeAndFindsTheSameRoutes) {
  Level level;
  const Aabb bounds{Vec3(0), {21, 9, 18}};
  AddQuad(level, {10, 0, 0}, {0, 9, 0}, {Uniform(-2, 2), 0, 13});
  for (int i = 0; i < 6; ++i) {
    level.solids.push_back(
        Solid::Create(RandomShape(i % 4 == 1 ? 2 : i % kShapeKinds, 14),
                      RandomPose(bounds))
            .value());
  }
  const double radius = Chance(0.5) ? 0 : 0.4;
  World world(BakeIn(bounds.hi, std::move(level), {radius}));
  world.Apply(AddObstacle{"ball", Sphere{2}, {PointIn(bounds)}}).value();
  world.Apply(RandomZone("z", bounds)).value();
  const SnapshotPtr snapshot = world.snapshot();
  const Oracle oracle(*snapshot);

  Pathfinder pathfinder;
  int complete = 0;
  for (const SearchOptions& search : EveryCombination()) {
    SCOPED_TRACE(testing::PrintToString(search));
    PathRequest request{.start = PointIn({Vec3(0), {8, 9, 18}}),
                        .goal = PointIn({{12, 0, 0}, bounds.hi}),
                        .snap_distance = 4};
    if (Chance(0.1)) request.goal_tolerance = 3;
    if (Chance(0.1)) request.zone_costs = {{"z", 4}};
    if (Chance(0.1)) request.altitude = {2.5, 6};
    if (Chance(0.1)) request.curve.emplace();
    const PathStatus expected = pathfinder.Find(*snapshot, request).status;
    request.search = search;
    const Path path = pathfinder.Find(*snapshot, request);
    ASSERT_EQ(path.status, expected);
    if (expected != PathStatus::kComplete) continue;
    ++complete;
    ASSERT_TRUE(oracle.IsFlyable(path.points, radius));
    ASSERT_LE(glm::distance(path.points.back(), request.goal),
              request.snap_distance + request.goal_tolerance);
  }
  EXPECT_GT(complete, 1000);
}

AIRLANE_RUN_WITH_SEEDS(RandomOptions, 2);

}  // namespace
}  // namespace airlane
