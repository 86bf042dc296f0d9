#pragma once

#include <array>

#include "engine/base/lanes.h"
#include "engine/octree/voxel.h"

namespace airlane {

// The last four cubes that blocked a line of sight. Smoothing tries many nearly
// equal lines, and these stop about half of the blocked ones without the tree.
//
// It works in floats, and can err only by calling a clear line blocked.
class RecentBlockers {
 public:
  // The floats measure from `origin`, which should be near the lines.
  explicit RecentBlockers(const GridPoint& origin) : origin_(origin) {}

  void Add(const Cube& cube) {
    const glm::vec3 corner(GridPoint(cube.origin) - origin_);
    for (size_t axis = 0; axis < 3; ++axis) {
      lo_[axis] = Push(corner[static_cast<int>(axis)], lo_[axis]);
    }
    side_ = Push(static_cast<float>(cube.side()), side_);
  }

  bool Stop(const GridPoint& from, const GridPoint& to) const {
    const glm::vec3 start(from - origin_);
    const glm::vec3 way(to - from);
    const Lanes per_voxel = 1 / (Lanes{way.x, way.y, way.z, 1} + 1e-20F);
    SegmentLanes inside;
    for (int axis = 0; axis < 3; ++axis) {
      const Lanes near = lo_[static_cast<size_t>(axis)] - start[axis];
      inside.Clip(near * per_voxel[axis], (near + side_) * per_voxel[axis]);
    }
    return AnyLane(inside.any_left());
  }

 private:
  static Lanes Push(float first, Lanes others) {
    return __builtin_shufflevector(Splat(first), others, 0, 4, 5, 6);
  }

  GridPoint origin_;
  std::array<Lanes, 3> lo_{};
  Lanes side_{};  // Zero in a lane that is not in use.
};

}  // namespace airlane
