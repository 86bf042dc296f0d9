#pragma once

#include "absl/status/statusor.h"
#include "engine/geometry/vec.h"
#include "engine/octree/voxel.h"

namespace airlane {

// Lays voxels over a map's bounds, and converts between world and grid space.
// The bounds need be neither cubic nor aligned to the voxels.
class Grid {
 public:
  // `anchor` is any point at which voxel corners meet.
  static absl::StatusOr<Grid> Create(const Aabb& bounds, double voxel_size,
                                     const Vec3& anchor);

  const Aabb& bounds() const { return bounds_; }
  double voxel_size() const { return voxel_size_; }
  const Vec3& anchor() const { return anchor_; }
  Cube root() const { return root_; }

  GridPoint ToGrid(const Vec3& point) const {
    return GridPoint((point - origin_) / voxel_size_);
  }
  Vec3 ToWorld(const GridPoint& point) const {
    return origin_ + Vec3(point) * voxel_size_;
  }
  Aabb ToWorld(const VoxelBox& box) const {
    return {ToWorld(GridPoint(box.lo)), ToWorld(GridPoint(box.hi))};
  }

  // The voxels of `within` that `box` touches.
  VoxelBox VoxelsTouching(const Aabb& box, const VoxelBox& within) const;

  // The voxels that lie wholly `radius` inside the bounds. May be empty.
  VoxelBox Extent(double radius) const;

 private:
  Grid() = default;

  Aabb bounds_;
  double voxel_size_ = 1;
  Vec3 anchor_{0};
  Vec3 origin_{0};
  Cube root_;
};

}  // namespace airlane
