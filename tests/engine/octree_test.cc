#include <set>

#include "engine/octree/box_merge.h"
#include "engine/octree/sight.h"
#include "engine/world/world.h"
#include "tests/support/matchers.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

TEST(Morton, InterleavesAllTwentyOneBits) {
  EXPECT_EQ(MortonKey({1, 2, 4}), 0b100'010'001);
  const Voxel last((1 << 21) - 1);
  EXPECT_EQ(MortonKey(last), (uint64_t{1} << 63) - 1);
  EXPECT_EQ(MortonKey({1 << 20, 0, 0}), uint64_t{1} << 60);
}

TEST(ChunkVoxels, KeepsItsLeavesInMortonOrder) {
  ForEachVoxel(Cube().voxels(), 1, [](const Voxel& voxel) {
    ASSERT_EQ(ChunkVoxels::LeafOf(voxel), MortonKey(voxel / 4));
  });
}

class OctreeQuery : public SeededTest {
 protected:
  // A dense voxel level, with an obstacle in it so that some boxes are rebuilt.
  OctreeQuery() {
    Level level;
    AddVoxels(level, RandomVoxelModel());
    World world(Bake(level, {}).value());
    EXPECT_THAT(world.Apply(AddObstacle{
                    "ball", Sphere{2.5}, {PointIn(level.Bounds())}}),
                IsOk());
    snapshot_ = world.snapshot();
  }

  const View& view() const { return snapshot_->view(0); }
  const Octree& tree() const { return view().tree(); }
  GridPoint RandomPoint() {
    return GridPoint(PointIn(snapshot_->map().grid().bounds()));
  }

 private:
  std::shared_ptr<const Snapshot> snapshot_;
};

TEST_P(OctreeQuery, MergedBoxesTileTheFreeVoxels) {
  ChunkVoxels blocked;
  const double density = Uniform(0, 1);
  ForEachVoxel(Cube().voxels(), 1, [&](const Voxel& v) {
    if (Chance(density * density * density)) blocked.Set(v);
  });
  ChunkVoxels covered = blocked;
  for (const LocalBox& box : MergeFreeVoxels(blocked)) {
    ForEachVoxel(box.voxels(), 1, [&](const Voxel& v) {
      ASSERT_FALSE(covered.Test(v));
      covered.Set(v);
    });
  }
  EXPECT_TRUE(covered.full());
}

TEST_P(OctreeQuery, SightAgreesWithTestingEveryVoxel) {
  for (int i = 0; i < 1500; ++i) {
    GridPoint from = RandomPoint();
    GridPoint to =
        from + GridPoint(PointIn({Vec3(-1), Vec3(1)})) * Uniform(0, 12);
    if (Chance(0.5)) {  // Along faces and through edges.
      from = glm::round(from * 2.0) / 2.0;
      to = glm::round(to * 2.0) / 2.0;
    }
    bool clear = true;
    ForEachVoxel(
        VoxelBox{Voxel(glm::min(from, to)), Voxel(glm::max(from, to))}.Grown(2),
        1, [&](const Voxel& v) {
          clear =
              clear && (ClipSegment(from, to - from, GridPoint(v) - kClearance,
                                    GridPoint(v + 1) + kClearance)
                            .empty() ||
                        tree().BoxAt(v));
        });
    ASSERT_EQ(InSight(tree(), from, to), clear) << "segment " << i;
  }
}

TEST_P(OctreeQuery, NearestBoxAgreesWithTryingThemAll) {
  const std::vector<VoxelBox> boxes = BoxesOf(tree());
  const auto wanted = [](const VoxelBox& box) { return box.lo.x % 3 == 0; };
  for (int i = 0; i < 20; ++i) {
    const GridPoint point = RandomPoint();
    const auto distance = [&](const VoxelBox& box) {
      return glm::distance(box.NearestInside(point), point);
    };
    double least = kInfinity;
    for (const VoxelBox& box : boxes) {
      least = wanted(box) ? std::min(least, distance(box)) : least;
    }
    const auto nearest = tree().NearestBox(
        point, kInfinity, [&](const Box& box) { return wanted(box.voxels); });
    EXPECT_EQ(nearest ? distance(nearest->voxels) : kInfinity, least);
  }
}

TEST_P(OctreeQuery, NeighboursAreTheBoxesAcrossEachFace) {
  tree().ForEachBoxIn(tree().extent(), [&](const Box& box) {
    std::set<uint64_t> expected;
    ForEachVoxel(box.voxels.Grown(1), 1, [&](const Voxel& v) {
      const Voxel outside =
          glm::abs(v - glm::clamp(v, box.voxels.lo, box.voxels.hi - 1));
      if (outside.x + outside.y + outside.z != 1) return;
      if (const auto other = tree().BoxAt(v)) {
        expected.insert(MortonKey(other->voxels.lo));
      }
    });
    std::multiset<uint64_t> found;
    view().ForEachNeighbour(box, [&](const Box& other) {
      found.insert(MortonKey(other.voxels.lo));
      EXPECT_EQ(view().BakedBoxAt(other), view().BakedBoxAt({other.voxels}));
    });
    ASSERT_TRUE(std::equal(found.begin(), found.end(), expected.begin(),
                           expected.end()));
  });
}

AIRLANE_RUN_WITH_SEEDS(OctreeQuery, 8);

}  // namespace
}  // namespace airlane
