// An altitude band: the range of heights that a path must stay within.
#pragma once

#include <cmath>

#include "engine/base/limits.h"
#include "engine/octree/voxel.h"

namespace airlane {

// In grid space. A band is convex, so a polyline stays in it if its points do,
// and the octree does not need to know about it.
class Band {
 public:
  // A thinner band could lack room for a waypoint on both sides of a voxel
  // face.
  static constexpr double kThinnest = 1.0 / 64;
  static_assert(kThinnest > 2 * kInset);

  Band() = default;  // No limits.
  Band(int axis, double lowest, double highest) : is_limited_(true) {
    const auto to_voxel = [](double coordinate) {
      return static_cast<int>(std::clamp<double>(coordinate, 0, kEnd));
    };
    lo_[axis] = lowest;
    hi_[axis] = highest;
    voxels_.lo[axis] = to_voxel(std::ceil(lowest + kInset) - 1);
    voxels_.hi[axis] = to_voxel(std::floor(highest - kInset) + 1);
  }

  bool is_limited() const { return is_limited_; }

  // The voxels that have room for a waypoint within the band.
  const VoxelBox& voxels() const { return voxels_; }

  GridPoint Clamp(const GridPoint& point) const {
    return glm::clamp(point, lo_, hi_);
  }
  bool Contains(const GridPoint& point, double forgiven = 0) const {
    return MaxComponent(glm::abs(point - Clamp(point))) <= forgiven;
  }

  // The waypoint position nearest to `point` that is in both the band and
  // `box`. The box must overlap voxels().
  GridPoint NearestIn(const VoxelBox& box, const GridPoint& point) const {
    return Clamp(box.Clipped(voxels_).NearestInside(point));
  }

 private:
  static constexpr int kEnd = limits::kVoxelsPerAxis;

  GridPoint lo_{-kInfinity};
  GridPoint hi_{kInfinity};
  VoxelBox voxels_{Voxel(0), Voxel(kEnd)};
  bool is_limited_ = false;
};

}  // namespace airlane
