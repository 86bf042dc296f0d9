// A cursor that walks an octree down to single cells, for inspection.
#pragma once

#include "engine/octree/octree.h"

namespace airlane {

// A cube of an octree's subdivision, from the root down to one cell, whether it
// is stored as a node or as bits of a chunk. The tree must outlive it.
class Octant {
 public:
  explicit Octant(const Octree& tree)
      : Octant(tree.extent(), tree.root().get(), tree.cube()) {}

  const Cube& cube() const { return cube_; }

  // Empty if it is out of bounds.
  VoxelBox voxels() const { return cube_.voxels().Clipped(*extent_); }

  // Whether it is not a branch, but open, blocked, or in a chunk. No box spans
  // two such nodes.
  bool is_terminal() const { return node_ == nullptr || !node_->is_branch(); }
  const Node* node() const { return node_; }

  Fill blocked() const {
    if (node_ == nullptr) return Fill::kAll;
    if (node_->is_open()) return Fill::kNone;
    if (cube_.level == stored_.level) return Fill::kSome;
    return node_->chunk()->blocked.FillOf(cells());
  }

  // Unlike blocked(), it leaves out what is blocked for being out of bounds.
  bool HasSolid() const {
    if (voxels().empty() || blocked() == Fill::kNone) return false;
    if (blocked() == Fill::kAll || extent_->Contains(cube_.voxels())) {
      return true;
    }
    for (unsigned i = 0; i < 8; ++i) {
      if (Child(i).HasSolid()) return true;
    }
    return false;
  }

  // Only for an octant that is partly blocked.
  Octant Child(unsigned index) const {
    if (!is_terminal()) {
      return {*extent_, node_->children()[index].get(), cube_.Child(index)};
    }
    Octant part = *this;
    part.cube_ = cube_.Child(index);
    return part;
  }

  // Whether it is partly blocked, and 4×4×4 cells of a chunk.
  bool is_leaf() const {
    return blocked() == Fill::kSome && is_terminal() && cells().level == 2;
  }
  uint64_t leaf_bits() const {
    return node_->chunk()->blocked.leaves[ChunkVoxels::LeafOf(cells().origin)];
  }

 private:
  Octant(const VoxelBox& extent, const Node* node, const Cube& cube)
      : extent_(&extent), node_(node), stored_(cube), cube_(cube) {}

  Cube cells() const {
    return {(cube_.origin - stored_.origin) >> stored_.coarseness(),
            cube_.level - stored_.coarseness()};
  }

  const VoxelBox* extent_;
  const Node* node_;
  Cube stored_;  // The cube of node_, which contains cube_.
  Cube cube_;
};

}  // namespace airlane
