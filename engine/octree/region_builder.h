// Computes the regions of one node, and the portals between the regions of two
// nodes. Only RegionTree uses it.
#pragma once

#include <memory>

#include "absl/functional/function_ref.h"
#include "engine/octree/subtree.h"

namespace airlane {

class RegionBuilder {
 public:
  explicit RegionBuilder(const VoxelBox& extent) : extent_(extent) {}

  // `subtree` is a chunk, or a branch whose children already have their
  // regions.
  std::unique_ptr<NodeRegions> Build(const Subtree& subtree) const;

  // The functions below need subtrees whose regions are already built. An open
  // node has exactly one region.

  static uint32_t CountIn(const Subtree& subtree);
  Region RegionIn(const Subtree& subtree, uint32_t index) const;

  // The index of the region that holds a free voxel of a leaf.
  static uint32_t IndexAt(const Subtree& leaf, const Voxel& voxel);

  // The region of a branch that contains region `index` of a child, or
  // kNoOwner.
  static uint32_t OwnerOf(const Subtree& branch, unsigned child,
                          uint32_t index) {
    const NodeRegions& regions = *branch.node->regions.get();
    return regions.owners[regions.first_member[child] + index];
  }

  // Visits the portals between two adjacent subtrees, some perhaps more than
  // once. `high` must lie just beyond `low` along the axis. If their levels
  // differ, the larger must be a leaf.
  using Visit = absl::FunctionRef<void(const RegionPortal&)>;
  void ForEachPortal(const Subtree& low, const Subtree& high, int axis,
                     Visit visit) const;

 private:
  VoxelBox BoxIn(const Cube& chunk, const LocalBox& box) const {
    return chunk.VoxelsOf(box.voxels()).Clipped(extent_);
  }

  void BuildChunk(const Subtree& chunk, NodeRegions& built) const;
  void BuildBranch(const Subtree& branch, NodeRegions& built) const;
  void JoinLeaves(const Subtree& low, const Subtree& high, Visit visit) const;
  void JoinChildren(const Subtree& low, const Subtree& high, int axis,
                    Visit visit) const;

  // The result is cached in a node, or each update would walk the whole face
  // again.
  const FacePortals& PortalsBetween(const Subtree& low, const Subtree& high,
                                    int axis) const;

  VoxelBox extent_;
};

}  // namespace airlane
