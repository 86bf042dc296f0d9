#include <gmock/gmock.h>

#include <map>

#include "absl/container/flat_hash_map.h"
#include "engine/inspect/cell_pages.h"
#include "engine/inspect/family.h"
#include "engine/inspect/scenery.h"
#include "engine/octree/chunk_voxels.h"
#include "engine/search/astar/cell_graph.h"
#include "tests/support/altered.h"
#include "tests/support/matchers.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

using Cells = std::vector<CellPage::Cell>;
using Lister = CellPage (*)(const View&, const CellQuery&);

constexpr size_t kLeastWork = 256;

VoxelBox VoxelsOf(const CellPage::Cell& cell) {
  return {Voxel(cell.lo), Voxel(cell.hi)};
}

template <typename Source>
Cells AllPages(CellPage (*list)(const Source&, const CellQuery&),
               const Source& source, CellQuery query) {
  Cells cells;
  do {
    const CellPage page = list(source, query);
    cells.insert(cells.end(), page.cells.begin(), page.cells.end());
    query.page = page.next;
  } while (query.page != 0);
  return cells;
}

CellPage ListRebuilt(const Snapshot& snapshot, const CellQuery& query) {
  return ListRebuiltChunks(snapshot.view(0), *snapshot.map().bare_view(0),
                           query);
}

// Fails if two cells have the same voxel.
absl::flat_hash_map<uint64_t, uint32_t> ValuesByVoxel(const Cells& cells) {
  absl::flat_hash_map<uint64_t, uint32_t> values;
  size_t twice = 0;
  for (const CellPage::Cell& cell : cells) {
    ForEachVoxel(VoxelsOf(cell), 1, [&](const Voxel& voxel) {
      twice += values.emplace(MortonKey(voxel), cell.value).second ? 0 : 1;
    });
  }
  EXPECT_EQ(twice, 0);
  return values;
}

class RandomInspection : public SeededTest {
 protected:
  Cells List(Lister list, int finest = 0) const {
    return AllPages(
        list, view_,
        {.within = tree_.extent(), .finest_level = finest, .work = kLeastWork});
  }

  Voxel VoxelIn(const VoxelBox& box) {
    return {UniformInt(box.lo.x, box.hi.x - 1),
            UniformInt(box.lo.y, box.hi.y - 1),
            UniformInt(box.lo.z, box.hi.z - 1)};
  }

  const std::unique_ptr<World> world_ = RandomWorld();
  const SnapshotPtr snapshot_ = world_->snapshot();
  const View& view_ = snapshot_->view(0);
  const Octree& tree_ = view_.tree();
};

TEST_P(RandomInspection, NodesAndBoxesTileTheSpaceOfTheirKind) {
  const auto free = ValuesByVoxel(List(ListFreeNodes));
  const auto solid = ValuesByVoxel(List(ListSolidNodes));
  const auto boxes = ValuesByVoxel(List(ListBoxes));
  const auto coarse = ValuesByVoxel(List(ListSolidNodes, 3));
  size_t wrong = 0;
  ForEachVoxel(tree_.extent(), 1, [&](const Voxel& voxel) {
    const uint64_t key = MortonKey(voxel);
    const bool is_free = tree_.BoxAt(voxel).has_value();
    const bool is_right =
        free.contains(key) == is_free && boxes.contains(key) == is_free &&
        solid.contains(key) != is_free && (is_free || coarse.contains(key));
    wrong += is_right ? 0 : 1;
  });
  EXPECT_EQ(wrong, 0);

  CensusPage census;
  size_t leaves = 0;
  double voxels = 0;
  do {
    census = TakeCensus(tree_, census.next);
    leaves += census.leaves;
    voxels += census.voxels;
  } while (census.next != 0);
  EXPECT_EQ(voxels, free.size());
  EXPECT_EQ(leaves, CellGraph::CountCells(tree_, Graph::kLeaves));
}

TEST_P(RandomInspection, ARangeAndLevelsSelectFromTheWholeList) {
  const Voxel a = VoxelIn(tree_.extent());
  const Voxel b = VoxelIn(tree_.extent());
  const CellQuery query{
      {glm::min(a, b), glm::max(a, b) + 1}, 1, UniformInt(1, 4)};
  Cells wanted = List(ListFreeNodes);
  std::erase_if(wanted, [&](const CellPage::Cell& cell) {
    const auto level = static_cast<int>(cell.value);
    return !VoxelsOf(cell).Overlaps(query.within) ||
           level < query.finest_level || level > query.coarsest_level;
  });
  EXPECT_TRUE(AllPages(ListFreeNodes, view_, query) == wanted);
}

TEST_P(RandomInspection, EachSharedFaceIsOnePortal) {
  const std::vector<VoxelBox> boxes = BoxesOf(tree_);
  std::map<std::pair<uint64_t, uint64_t>, int> balance;
  for (size_t i = 0; i < boxes.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      if (!boxes[i].SharesFaceWith(boxes[j])) continue;
      const VoxelBox face = boxes[i].Clipped(boxes[j]);
      ++balance[{MortonKey(face.lo), MortonKey(face.hi)}];
    }
  }
  for (const CellPage::Cell& cell :
       AllPages(ListPortals, view_, {tree_.extent()})) {
    --balance[{MortonKey(Voxel(cell.lo)), MortonKey(Voxel(cell.hi))}];
  }
  EXPECT_THAT(balance, testing::Each(testing::Pair(testing::_, 0)));
}

TEST_P(RandomInspection, RebuiltChunksHoldAllThatObstaclesBlock) {
  const auto rebuilt = ValuesByVoxel(AllPages(
      ListRebuilt, *snapshot_, {.within = tree_.extent(), .work = kLeastWork}));
  size_t missed = 0;
  ForEachVoxel(tree_.extent(), 1, [&](const Voxel& voxel) {
    const bool differs = tree_.BoxAt(voxel).has_value() !=
                         view_.layer().tree().BoxAt(voxel).has_value();
    missed += differs && !rebuilt.contains(MortonKey(voxel)) ? 1 : 0;
  });
  EXPECT_EQ(missed, 0);
  EXPECT_TRUE(
      AllPages(ListRebuilt, snapshot_->Bare(), {tree_.extent()}).empty());
}

TEST_P(RandomInspection, AFamilyIsTheNodesRoundAVoxel) {
  Cells nodes = List(ListFreeNodes);
  for (const CellPage::Cell& cell : List(ListSolidNodes)) nodes.push_back(cell);
  for (int i = 0; i < 30; ++i) {
    const Voxel voxel = VoxelIn(tree_.extent());
    const Family family = FamilyAt(tree_, voxel, UniformInt(0, 4));
    const VoxelBox voxels = family.node.voxels();
    ASSERT_TRUE(voxels.Contains(voxel));
    if (family.parent) {
      EXPECT_EQ(family.parent->cube().level, family.node.cube().level + 1);
      EXPECT_TRUE(family.parent->voxels().Contains(voxels));
    }
    double in_children = 0;
    for (const Octant& child : family.children) {
      in_children += child.voxels().volume();
    }
    EXPECT_EQ(in_children,
              family.node.blocked() == Fill::kSome ? voxels.volume() : 0);

    std::vector<VoxelBox> wanted;
    for (const CellPage::Cell& node : nodes) {
      if (VoxelsOf(node).SharesFaceWith(voxels)) {
        wanted.push_back(VoxelsOf(node));
      }
    }
    std::vector<VoxelBox> found;
    found.reserve(family.neighbours.size());
    for (const Octant& each : family.neighbours) found.push_back(each.voxels());
    EXPECT_THAT(found, testing::UnorderedElementsAreArray(wanted));

    if (!family.leaf || family.leaf->cube().level != 2) continue;
    for (int bit = 0; bit < 64; ++bit) {
      const Voxel at =
          family.leaf->cube().origin + Voxel(bit & 3, bit >> 2 & 3, bit >> 4);
      EXPECT_EQ((family.leaf->leaf_bits() >> bit & 1) == 0,
                tree_.extent().Contains(at) && tree_.BoxAt(at).has_value());
    }
  }
}

TEST_P(RandomInspection, SmallPagesOfSceneryAddUpToOneLargeOne) {
  const Level& level = snapshot_->map().level();
  const SceneryPage whole = ListScenery(*snapshot_, nullptr, 0, 1'000'000);
  ASSERT_EQ(whole.next, 0);
  EXPECT_GE(whole.triangles.size(), level.triangles.size());
  std::array<size_t, 3> sums{};
  uint64_t next = 0;
  do {
    const SceneryPage page = ListScenery(*snapshot_, nullptr, next, 3);
    sums = {sums[0] + page.triangles.size(), sums[1] + page.rounds.size(),
            sums[2] + page.blocks.size()};
    next = page.next;
  } while (next != 0);
  EXPECT_THAT(sums,
              testing::ElementsAre(whole.triangles.size(), whole.rounds.size(),
                                   whole.blocks.size()));
}

// The area of all the triangles, and their bounds.
std::pair<double, Aabb> Measure(const SceneryPage& page) {
  double area = 0;
  Aabb bounds;
  for (const Triangle& triangle : page.triangles) {
    const auto& [a, b, c] = triangle.corners;
    area += glm::length(glm::cross(b - a, c - a)) / 2;
    bounds.Include(triangle.bounds());
  }
  return {area, bounds};
}

TEST(Scenery, IsWhatTheHolesLeaveOfTheLevelAndOfStillParts) {
  Level level;
  level.solids = {BoxBetween({10, 10, 10}, {20, 20, 12}),
                  BoxBetween({30, 10, 10}, {31, 11, 11})};
  level.objects = {{.name = "crate", .solids = {1, 1}}};
  const MapPtr map =
      Bake(level, {.voxel_size = 1, .bounds = Aabb{Vec3(0), Vec3(64)}}).value();
  World world(map);
  const auto measure = [&](const char* part) {
    const SnapshotPtr now = world.snapshot();
    return Measure(ListScenery(*now, now->alterations().FindPart(part), 0));
  };
  ASSERT_THAT(world.Apply(PartOf("hut", map, {{0, 0, 20}})), IsOk());
  ASSERT_THAT(world.Apply(PartOf("ship", map, {{0, 0, 40}}, true)), IsOk());
  EXPECT_EQ(measure("").first, 286);
  EXPECT_EQ(measure("hut").second.lo, Vec3(10, 10, 30));
  EXPECT_EQ(measure("ship").second.lo, Vec3(10));

  // Through all three walls. Each loses two faces of 9, and gains four of 6.
  ASSERT_THAT(world.Apply(AddHole{"shaft", Cuboid{{3, 3, 60}}, {{15, 15, 32}}}),
              IsOk());
  EXPECT_NEAR(measure("").first, 292, 0.1);
  ASSERT_THAT(world.Apply(AddHole{.name = "gone", .object = "crate"}), IsOk());
  EXPECT_NEAR(measure("").first, 286, 0.1);
  EXPECT_NEAR(measure("hut").first, 286, 0.1);
  EXPECT_EQ(measure("hut").second.hi.x, 20);
  EXPECT_EQ(measure("ship").second.hi.x, 31);
}

// Holes and tiles open space that the bake left solid.
TEST(Inspection, ListsEveryKindOfCellInAnAlteredWorld) {
  const TiledLevel tiled(StripLevel(), StripOptions(), 32);
  World land(tiled.frame);
  ASSERT_THAT(land.Apply(tiled.Load("tile-1-0")), IsOk());
  Level rock;
  rock.solids = {BoxBetween(Vec3(-1), Vec3(65))};
  World mine(
      Bake(rock, {.voxel_size = 1, .bounds = Aabb{Vec3(0), Vec3(80)}}).value());
  ASSERT_THAT(mine.Apply(AddHole{"cave", Sphere{9}, {{44, 12, 16}}}), IsOk());
  for (World* world : {&land, &mine}) {
    const CellQuery all{world->snapshot()->view(0).tree().extent()};
    EXPECT_TRUE(AllPages(ListRebuilt, *world->snapshot(), all).empty());
    ASSERT_THAT(world->Apply(AddObstacle{"ball", Sphere{2}, {{44, 8, 16}}}),
                IsOk());
    const SnapshotPtr now = world->snapshot();
    EXPECT_TRUE(
        ValuesByVoxel(AllPages(ListRebuilt, *now, all))
            .contains(MortonKey(Voxel(now->map().grid().ToGrid({44, 8, 16})))));
    for (const Lister list :
         {ListFreeNodes, ListSolidNodes, ListBoxes, ListPortals}) {
      EXPECT_FALSE(AllPages(list, now->view(0), all).empty());
    }
  }
}

TEST_P(RandomInspection, BlocksAreTheSolidCellsOfAVoxelLevel) {
  Level level;
  const VoxelModel& model = AddVoxels(level, RandomVoxelModel());
  Cells blocks;
  const Snapshot snapshot(Bake(level, {.voxel_size = model.cell_size}).value());
  for (const Aabb& block : ListScenery(snapshot, nullptr, 0).blocks) {
    blocks.push_back(
        {GridPoint((block.lo - model.origin) / model.cell_size + 0.5),
         GridPoint((block.hi - model.origin) / model.cell_size + 0.5), 0});
  }
  const auto covered = ValuesByVoxel(blocks);
  size_t wrong = 0;
  ForEachVoxel({Voxel(0), model.size}, 1, [&](const Voxel& cell) {
    wrong += covered.contains(MortonKey(cell)) == model.IsSolid(cell) ? 0 : 1;
  });
  EXPECT_EQ(wrong, 0);
}

AIRLANE_RUN_WITH_SEEDS(RandomInspection, 6);

TEST(Inspection, APageIsBoundedHoweverLargeTheMap) {
  const MapPtr map = Cluttered();
  const View view(map->layers()[0]);
  const CellQuery query{.within = view.tree().extent(), .work = kLeastWork};
  for (const Lister list :
       {ListFreeNodes, ListSolidNodes, ListBoxes, ListPortals}) {
    const CellPage page = list(view, query);
    EXPECT_NE(page.next, 0);
    EXPECT_LT(10 * page.cells.size(), AllPages(list, view, query).size());
  }
}

TEST(Inspection, GroundCoversEachWalkableColumnOnce) {
  Level level;
  level.solids.push_back(BoxBetween({0, 0, 0}, {40, 2, 80}));
  AddQuad(level, {40, 2, 0}, {0, 0, 80}, {30, 10, 0});
  const MapPtr map = Bake(level, {.walkers = {{1, 4, 1}},
                                  .bounds = Aabb{Vec3(0), {70, 20, 80}}})
                         .value();
  const Surfaces::Ptr surfaces =
      World(map).snapshot()->SurfacesFor({}, {}, NeverInterrupt).value();
  const Ground& ground = surfaces->ground(0);
  double columns = 0;
  double slabs = 0;
  for (const CellPage::Cell& cell :
       AllPages(ListGround, ground,
                {.within = map->grid().root().voxels(), .work = kLeastWork})) {
    const double area = (cell.hi.x - cell.lo.x) * (cell.hi.z - cell.lo.z);
    columns += area;
    slabs += area / cell.value;
    EXPECT_NEAR(cell.lo.y, 2 + std::max(0.0, cell.hi.x - 40) / 3, 0.5);
  }
  EXPECT_EQ(columns, ground.totals().cells);
  EXPECT_NEAR(slabs, static_cast<double>(ground.totals().slabs), 1e-6);
}

}  // namespace
}  // namespace airlane
