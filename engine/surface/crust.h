// The crust of an octree is the chunks in which solid voxels meet free ones.
#pragma once

#include "engine/octree/grid.h"
#include "engine/octree/octree.h"

namespace airlane {

// Whether some of the crust may be in `cube`, whose node that is. A blocked
// cube has some where it borders on free space.
inline bool MayHoldCrust(const Octree& tree, const Node* node,
                         const Cube& cube) {
  if (node != nullptr) return !node->is_open();
  return cube.voxels().Overlaps(tree.extent()) &&
         tree.AnyFreeIn(cube.voxels().Grown(1));
}

// Also looks inside blocked and open nodes, whose parts are like the whole.
inline const Node* PartOf(const Node* node, unsigned index) {
  return node != nullptr && node->is_branch() ? node->children()[index].get()
                                              : node;
}

// Visits its chunks, in Morton order, for as long as `visit` returns true.
template <typename Visit>
bool ForEachCrustChunk(const Grid& grid, const Octree& tree, const Node* node,
                       const Cube& cube, const Visit& visit) {
  if (grid.IsShut(cube) || !MayHoldCrust(tree, node, cube)) return true;
  if (grid.IsChunk(cube)) return visit(cube);
  for (unsigned i = 0; i < 8; ++i) {
    if (!ForEachCrustChunk(grid, tree, PartOf(node, i), cube.Child(i), visit)) {
      return false;
    }
  }
  return true;
}

}  // namespace airlane
