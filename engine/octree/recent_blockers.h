// A cache of the last four cubes that blocked a line of sight.
#pragma once

#include <array>

#include "engine/base/lanes.h"
#include "engine/octree/voxel.h"

namespace airlane {

// Smoothing tests many nearly equal lines. These four cubes reject about half
// of the blocked ones, which saves a walk down the octree.
//
// It works in floats, so it may call a clear line blocked. A line that it lets
// pass still needs the full test.
class RecentBlockers {
 public:
  // Coordinates are kept relative to `origin`, which should be near the lines.
  explicit RecentBlockers(const GridPoint& origin) : origin_(origin) {}

  void Add(const Cube& cube) {
    const glm::vec3 corner(GridPoint(cube.origin) - origin_);
    for (size_t axis = 0; axis < 3; ++axis) {
      lo_[axis] = Push(corner[static_cast<int>(axis)], lo_[axis]);
    }
    side_ = Push(static_cast<float>(cube.side()), side_);
  }

  // Whether the segment passes through any of the cubes.
  bool Stop(const GridPoint& from, const GridPoint& to) const {
    const glm::vec3 start(from - origin_);
    const glm::vec3 way(to - from);
    const Lanes per_voxel = 1 / (Lanes(way.x, way.y, way.z, 1) + 1e-20F);
    // The part of the segment inside each cube, as fractions of its length.
    Lanes enter = 0;
    Lanes leave = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const auto i = static_cast<size_t>(axis);
      const Lanes to_lo = lo_[i] - start[axis];
      const Lanes at_lo = to_lo * per_voxel[i];
      const Lanes at_hi = (to_lo + side_) * per_voxel[i];
      enter = Max(enter, Min(at_lo, at_hi));
      leave = Min(leave, Max(at_lo, at_hi));
    }
    return AnyLane(enter < leave);
  }

 private:
  // Returns {first, others[0], others[1], others[2]}.
  static Lanes Push(float first, Lanes others) {
    return Shuffle<0, 2, 1, 2>(Shuffle<0, 0, 0, 0>(first, others), others);
  }

  GridPoint origin_;
  std::array<Lanes, 3> lo_{};
  Lanes side_;  // Zero in a lane that is not in use.
};

}  // namespace airlane
