// Finds an octree's crust: the chunks in which solid voxels meet free ones.
// Only those chunks can hold ground or footholds.
#pragma once

#include "engine/octree/grid.h"
#include "engine/octree/octree.h"

namespace airlane {

// Whether `cube`, whose node is `node`, may contain crust. A fully blocked cube
// does if it borders on free space.
inline bool MayHoldCrust(const Octree& tree, const Node* node,
                         const Cube& cube) {
  if (node != nullptr) return !node->is_open();
  return cube.voxels().Overlaps(tree.extent()) &&
         tree.AnyFreeIn(cube.voxels().Grown(1));
}

// A node's child. A blocked or open node has none, and stands in for its own.
inline const Node* PartOf(const Node* node, unsigned index) {
  return node != nullptr && node->is_branch() ? node->children()[index].get()
                                              : node;
}

// Visits the crust's chunks in Morton order. Stops, and returns false, as soon
// as `visit` returns false.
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
