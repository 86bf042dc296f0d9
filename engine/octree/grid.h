// The voxel grid of a map: its origin, its voxel sizes and its root cube.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "engine/geometry/bounds_index.h"
#include "engine/geometry/vec.h"
#include "engine/geometry/volume.h"
#include "engine/octree/voxel.h"

namespace airlane {

// Lays voxels over a map's bounds, and converts between world and grid space.
// The bounds need be neither cubic nor aligned to the voxels.
class Grid {
 public:
  // `anchor` is any point at which voxel corners meet.
  static absl::StatusOr<Grid> Create(const Aabb& bounds, double voxel_size,
                                     const Vec3& anchor);

  // Gives the volumes, and the gap between them, their own voxel sizes. Each
  // size must be at least the grid's, and is rounded down to the grid's times a
  // power of two.
  absl::Status SetVolumes(VolumePlan plan);

  const VolumePlan& plan() const { return plan_; }
  const Aabb& bounds() const { return bounds_; }
  double voxel_size() const { return voxel_size_; }  // The finest.
  double coarsest_voxel_size() const { return voxel_size_ * (1 << coarsest_); }
  // The cell size of the chunk that contains `voxel`.
  double VoxelSizeAt(const Voxel& voxel) const;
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

  // The voxels that lie entirely at least `radius` inside the bounds. May be
  // empty.
  VoxelBox Extent(double radius) const;

  // Whether subdivision stops at `cube`: as a chunk, its cells would be fine
  // enough for every volume that it overlaps.
  bool IsChunk(const Cube& cube) const {
    return cube.coarseness() == 0 || (cube.coarseness() <= coarsest_ &&
                                      cube.coarseness() <= CoarsenessIn(cube));
  }

  // Whether all of `cube` lies in a blocked gap.
  bool IsShut(const Cube& cube) const;

 private:
  struct GridVolume {
    VoxelBox voxels;
    int coarseness;
  };

  Grid() = default;

  // Rounds `voxel_size` down to the grid's times 2^n, and returns n.
  absl::StatusOr<int> RoundDown(double& voxel_size) const;
  int CoarsenessIn(const Cube& cube) const;

  Aabb bounds_;
  double voxel_size_ = 1;
  Vec3 anchor_{0};
  Vec3 origin_{0};
  Cube root_;
  VolumePlan plan_;
  std::vector<GridVolume> volumes_;  // One for each volume.
  BoundsIndex volume_index_;
  int gap_coarseness_ = 0;
  int coarsest_ = 0;
};

}  // namespace airlane
