// Slow, obvious twins of the engine's fast code. They share none of its
// geometry routines.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <span>
#include <vector>

#include "engine/bake/level.h"
#include "engine/world/snapshot.h"

namespace airlane {

// True distances to a level, some obstacles, and the outside of the bounds.
class Oracle {
 public:
  Oracle(const Level& level, const Aabb& bounds);
  explicit Oracle(const Snapshot& snapshot);

  void Add(const Solid& solid) { Add(solid.shape(), solid.pose()); }
  void Add(const Shape& shape, const Pose& pose);

  double Clearance(const Vec3& point) const;

  // The least along a segment, or `most` if that is less.
  double ClearanceAlong(const Vec3& from, const Vec3& to, double most) const;

  // Whether every point of the polyline keeps `radius` away, and touches
  // nothing.
  testing::AssertionResult IsFlyable(std::span<const Vec3> points,
                                     double radius) const;

 private:
  // The distance to a convex set, which is a convex function.
  struct Piece {
    Aabb bounds;
    std::function<double(const Vec3&)> distance;
  };

  double ToBounds(const Vec3& point) const;

  Aabb bounds_;
  std::vector<Piece> pieces_;
};

// Labels the voxels of a dense box by flood fill through their faces.
class VoxelFlood {
 public:
  static constexpr int kBlocked = -1;

  VoxelFlood(const VoxelBox& range,
             const std::function<bool(const Voxel&)>& is_free);

  int LabelAt(const Voxel& voxel) const;

 private:
  size_t IndexOf(const Voxel& voxel) const;

  VoxelBox range_;
  std::vector<int> labels_;
};

}  // namespace airlane
