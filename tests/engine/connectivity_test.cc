#include <map>

#include "absl/container/flat_hash_map.h"
#include "engine/octree/region_tree.h"
#include "engine/world/world.h"
#include "tests/support/oracle.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

class Connections : public SeededTest {
 protected:
  static constexpr Vec3 kSize{150, 20, 140};

  // From floor to ceiling, along x or z.
  Aabb RandomWall(double longest) {
    const Vec3 corner = glm::floor(PointIn({Vec3(-10), kSize}));
    Vec3 size(1, 99, 1);
    size[Chance(0.5) ? 0 : 2] = Uniform(4, longest);
    return {{corner.x, -1, corner.z}, corner + size};
  }
};

// The walls span several tiers of regions, and cut some in two.
TEST_P(Connections, AreThoseOfAFloodOverVoxels) {
  Level level;
  for (int i = 0; i < 14; ++i) {
    const Aabb wall = RandomWall(120);
    level.solids.push_back(BoxBetween(wall.lo, wall.hi));
  }
  World world(BakeIn(kSize, level));
  int cut_off = 0;
  for (int round = 0; round < 16; ++round) {
    const Aabb wall = RandomWall(round < 8 ? 60 : 200);
    world.Apply(BoxObstacle(std::to_string(round), wall.lo, wall.hi)).value();
    const SnapshotPtr snapshot = world.snapshot();
    const View& view = snapshot->view(0);
    const Octree& tree = view.tree();
    Octree::Cursor cursor(tree);
    const VoxelFlood flood(tree.extent(), [&](const Voxel& voxel) {
      return cursor.BoxAt(voxel).has_value();
    });

    const RegionTree regions = RegionTree::Of(tree, NeverInterrupt).value();
    std::map<int, double> volumes;
    ForEachVoxel(tree.extent(), 1, [&](const Voxel& voxel) {
      if (cursor.BoxAt(voxel)) ++volumes[flood.LabelAt(voxel)];
    });
    for (int i = 0; i < 100; ++i) {
      const Voxel a(PointIn({Vec3(0), kSize}));
      const Voxel b(PointIn({Vec3(0), kSize}));
      const std::optional<Box> from = tree.BoxAt(a);
      const std::optional<Box> to = tree.BoxAt(b);
      if (!from || !to) continue;
      const bool joined = flood.LabelAt(a) == flood.LabelAt(b);
      ASSERT_EQ(view.Connects(*from, *to, NeverInterrupt), joined);
      ASSERT_EQ(regions.VolumeOf(regions.ComponentAt(a)),
                volumes[flood.LabelAt(a)]);
      if (!joined && view.ComponentOf(*from) == view.ComponentOf(*to)) {
        ++cut_off;
      }
    }
  }
  EXPECT_GT(cut_off, 0);
}

TEST_P(Connections, BetweenRegionsAreThoseBetweenTheirBoxes) {
  const std::unique_ptr<World> world = RandomWorld();
  const SnapshotPtr snapshot = world->snapshot();
  const View& view = snapshot->view(0);
  const Octree& tree = view.tree();
  const RegionTree regions = RegionTree::Of(tree, NeverInterrupt).value();
  using Portals = absl::flat_hash_map<RegionTree::Handle, VoxelBox>;
  const auto add = [](const RegionTree::Handle& into, const VoxelBox& portal,
                      Portals& portals) {
    VoxelBox& all = portals.try_emplace(into, portal).first->second;
    all = all.Including(portal);
  };
  for (int level = kChunkLevel; level <= tree.cube().level; ++level) {
    absl::flat_hash_map<RegionTree::Handle, Portals> expected;
    tree.ForEachBoxIn(tree.extent(), [&](const Box& box) {
      const RegionTree::Handle home = regions.At(box.voxels.lo, level);
      Portals& portals = expected[home];
      view.ForEachNeighbour(box, [&](const Box& next) {
        const RegionTree::Handle other = regions.At(next.voxels.lo, level);
        if (other != home) add(other, box.voxels.Clipped(next.voxels), portals);
      });
    });
    for (const auto& [region, portals] : expected) {
      Portals found;
      regions.ForEachNeighbour(
          region, level,
          [&](const RegionTree::Handle& other, const VoxelBox& portal) {
            add(other, portal, found);
          });
      ASSERT_TRUE(found == portals) << "level " << level;
    }
  }
}

AIRLANE_RUN_WITH_SEEDS(Connections, 6);

}  // namespace
}  // namespace airlane
