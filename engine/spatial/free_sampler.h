// Draws the points for a RandomPoints query.
#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include "engine/base/invariant.h"
#include "engine/octree/grid.h"

namespace airlane {

// Draws world points, uniform by volume, from the parts of some disjoint boxes
// that lie in a region. The same arguments give the same points on any machine.
class FreeSampler {
 public:
  FreeSampler(const Grid& grid, std::span<const VoxelBox> boxes,
              const Aabb& region, uint64_t seed)
      : random_(seed) {
    double total = 0;
    for (const VoxelBox& box : boxes) {
      const Aabb part = grid.ToWorld(box).Clipped(region);
      const Vec3 size = part.size();
      if (MinComponent(size) <= 0) continue;
      parts_.push_back(part);
      volume_up_to_.push_back(total += size.x * size.y * size.z);
    }
  }

  bool empty() const { return parts_.empty(); }

  Vec3 Draw() {
    AIRLANE_ASSERT(!empty());
    const auto end =
        std::upper_bound(volume_up_to_.begin(), volume_up_to_.end() - 1,
                         Uniform() * volume_up_to_.back());
    const Aabb& part = parts_[static_cast<size_t>(end - volume_up_to_.begin())];
    Vec3 point = part.lo;
    for (int axis = 0; axis < 3; ++axis) {
      point[axis] += Uniform() * part.size()[axis];
    }
    return point;
  }

 private:
  // The standard's distributions differ between libraries; its engines do not.
  double Uniform() { return static_cast<double>(random_() >> 11) * 0x1p-53; }

  std::vector<Aabb> parts_;
  std::vector<double> volume_up_to_;  // The running total after each part.
  std::mt19937_64 random_;
};

}  // namespace airlane
