#include "engine/graph/connectivity.h"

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

    const Connectivity shared;
    for (int i = 0; i < 100; ++i) {
      const Voxel a(PointIn({Vec3(0), kSize}));
      const Voxel b(PointIn({Vec3(0), kSize}));
      const std::optional<Box> from = tree.BoxAt(a);
      const std::optional<Box> to = tree.BoxAt(b);
      if (!from || !to) continue;
      const bool joined = flood.LabelAt(a) == flood.LabelAt(b);
      ASSERT_EQ(
          Connectivity().Connects(view, *from, *to, NeverInterrupt).value(),
          joined);
      ASSERT_EQ(shared.Connects(view, *from, *to, NeverInterrupt).value(),
                joined);
      if (!joined && view.SameComponent(*from, *to)) ++cut_off;
    }
  }
  EXPECT_GT(cut_off, 0);
}

AIRLANE_RUN_WITH_SEEDS(Connections, 4);

}  // namespace
}  // namespace airlane
