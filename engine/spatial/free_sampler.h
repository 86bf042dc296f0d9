#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include "engine/graph/view.h"
#include "engine/octree/grid.h"
#include "engine/search/astar/place.h"

namespace airlane {

// The boxes that a flight from `origin` can reach without leaving those that
// are within `distance` voxels of it. Some are missing if it is interrupted.
std::vector<VoxelBox> BoxesJoinedWithin(const View& view, const Band& band,
                                        const Place& origin, double distance,
                                        Interrupt interrupt);

// Draws world points, uniform by volume, from the parts of some disjoint boxes
// that lie in a region. The same arguments give the same points anywhere.
class FreeSampler {
 public:
  FreeSampler(const Grid& grid, std::span<const VoxelBox> boxes,
              const Aabb& region, uint64_t seed);

  bool empty() const { return parts_.empty(); }
  Vec3 Draw();

 private:
  // The standard's distributions differ between libraries; its engines do not.
  double Uniform() { return static_cast<double>(random_() >> 11) * 0x1p-53; }

  std::vector<Aabb> parts_;
  std::vector<double> volume_up_to_;  // The end of each part.
  std::mt19937_64 random_;
};

}  // namespace airlane
