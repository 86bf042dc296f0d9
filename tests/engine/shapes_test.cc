// Every kind of shape against the oracle. The seed chooses the kind.

#include <cmath>

#include "engine/search/pathfinder.h"
#include "engine/world/world.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

class EachShape : public SeededTest {
 protected:
  Oracle OracleAt(const Pose& pose) const {
    Oracle oracle({}, bounds_.Grown(1000));
    oracle.Add(shape_, pose);
    return oracle;
  }

  const Aabb bounds_{Vec3(0), Vec3(40)};
  const Shape shape_ = RandomShape(GetParam() % kShapeKinds, 40);
  const Pose pose_ = RandomPose(bounds_.Grown(-12));
};

TEST_P(EachShape, BlocksTheVoxelsNearItAndNoOthers) {
  const double radius = Chance(0.5) ? 0 : Uniform(0, 2);
  const double threshold = Chance(0.5) ? 0 : Uniform(0, 2);
  World world(BakeIn(bounds_.hi, {}, {radius}));
  ASSERT_THAT(world.Apply(AddObstacle{.name = "it",
                                      .shape = shape_,
                                      .pose = pose_,
                                      .movement_threshold = threshold}),
              IsOk());
  const SnapshotPtr snapshot = world.snapshot();
  const Octree& tree = snapshot->view(0).tree();
  const Oracle oracle = OracleAt(pose_);
  int blocked = 0;
  ForEachVoxel(tree.extent(), 1, [&](const Voxel& voxel) {
    const Vec3 corner(voxel);
    if (tree.BoxAt(voxel)) {
      ASSERT_GT(oracle.Clearance(PointIn({corner + 1e-3, corner + 0.999})),
                radius + threshold);
    } else {
      ++blocked;
      ASSERT_LE(oracle.Clearance(corner + 0.5), radius + threshold + 0.87);
    }
  });
  EXPECT_GT(blocked, 0);
}

TEST_P(EachShape, IsNearJustTheSegmentsThatComeNear) {
  const Solid solid = Solid::Create(shape_, pose_).value();
  const Oracle oracle = OracleAt(pose_);
  const Aabb around = solid.bounds().Clipped(bounds_).Grown(3);
  int near = 0;
  for (int i = 0; i < 300; ++i) {
    const Vec3 line[] = {PointIn(around),
                         PointIn(Chance(0.5) ? around : bounds_)};
    const double distance = Chance(0.3) ? 1e-6 : Uniform(0, 4);
    const bool is_near = solid.IsNear(line[0], line[1], distance);
    ASSERT_NE(is_near, static_cast<bool>(oracle.IsFlyable(line, distance)));
    near += is_near ? 1 : 0;
    if (oracle.Clearance(line[0]) > 1e-3 && distance == 1e-6) {
      ASSERT_EQ(solid.IsEnteredBy(line[0], line[1]), is_near);
    }
  }
  EXPECT_THAT(near, testing::AllOf(testing::Gt(0), testing::Lt(300)));
}

TEST_P(EachShape, DriftsNoFartherThanItSays) {
  const Solid before = Solid::Create(shape_, pose_).value();
  const Oracle oracle_before = OracleAt(pose_);
  for (int i = 0; i < 20; ++i) {
    Pose pose = pose_;
    pose.position += PointIn({Vec3(-1), Vec3(1)}) * Uniform(0, 1);
    pose.rotation.x += Uniform(-0.3, 0.3);
    const double drift =
        Solid::Place(before.form(), pose).value().DriftFrom(before);
    const Oracle oracle_after = OracleAt(pose);
    for (int j = 0; j < 50; ++j) {
      const Vec3 point = PointIn(bounds_.Grown(20));
      ASSERT_LE(oracle_before.Clearance(point),
                oracle_after.Clearance(point) + drift + 1e-9);
    }
  }
}

AIRLANE_RUN_WITH_SEEDS(EachShape, 20);

TEST(Shape, NamesWhatIsWrong) {
  const auto create = [](const Shape& shape) {
    return Solid::Create(shape, {}).status();
  };
  const std::vector<Vec3> square = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}};
  EXPECT_THAT(create(Capsule{0, 1}), IsInvalid("capsule radius"));
  EXPECT_THAT(create(Capsule{1, -1}), IsInvalid("capsule length"));
  EXPECT_THAT(create(Hull{square}), IsInvalid("one plane"));
  EXPECT_THAT(create(Hull{std::vector<Vec3>(4, Vec3(1))}),
              IsInvalid("one plane"));
  EXPECT_THAT(create(Hull{std::vector<Vec3>(1025)}), IsInvalid("4 to 1024"));
  EXPECT_THAT(create(Hull{std::vector<Vec3>(4, Vec3(NAN))}),
              IsInvalid("hull point"));
  EXPECT_THAT(create(Mesh{square, {}}), IsInvalid("1 to 50000"));
  EXPECT_THAT(create(Mesh{square, {{0, 1, 4}}}), IsInvalid("uses vertex 4"));
  EXPECT_THAT(create(Mesh{{Vec3(INFINITY)}, {{0, 0, 0}}}),
              IsInvalid("mesh vertex"));
  EXPECT_THAT(create(ShapeName{"pod"}), IsInvalid("in full"));
}

// Its points repeat, and many share a face or an edge.
TEST(Shape, AHullOfALatticeIsABox) {
  Hull lattice;
  ForEachVoxel({Voxel(-4), Voxel(5)}, 2, [&](const Voxel& v) {
    lattice.points.insert(lattice.points.end(), 2, Vec3(v));
  });
  const Pose pose{{1, 2, 3}, {0.1, 0.2, 0.3, 0.4}};
  const Solid hull = Solid::Create(lattice, pose).value();
  const Solid box = Solid::Create(Cuboid{Vec3(8)}, pose).value();
  ForEachVoxel({Voxel(-9), Voxel(12)}, 1, [&](const Voxel& v) {
    ASSERT_LT(
        glm::distance(hull.ClosestPoint(Vec3(v)), box.ClosestPoint(Vec3(v))),
        1e-6);
  });
}

}  // namespace
}  // namespace airlane
