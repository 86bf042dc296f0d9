#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/octree/octree.h"

namespace airlane {

// The benchmark's baseline: optimal A* on a dense copy of a layer's voxels. It
// makes the 26 moves to a neighbour, but none that cuts a blocked corner.
class GridAStar {
 public:
  explicit GridAStar(const Octree& tree);

  // In voxels. Infinite if there is no route.
  double ShortestLength(const Voxel& start, const Voxel& goal);

 private:
  struct Move {
    Voxel step;
    int offset;
    float length;
    uint32_t needs;  // A bit for each move whose target must be free.
  };

  int IndexOf(const Voxel& voxel) const;

  Voxel origin_;
  Voxel size_;  // With a blocked border.
  std::vector<Move> moves_;
  std::vector<uint8_t> free_;
  std::vector<float> costs_;  // Infinite between searches.
};

}  // namespace airlane
