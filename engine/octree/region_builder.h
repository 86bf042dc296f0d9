// Works out the regions of one node, and the portals between two. Both are for
// RegionTree alone.
#pragma once

#include <memory>

#include "absl/functional/function_ref.h"
#include "engine/octree/subtree.h"

namespace airlane {

class RegionBuilder {
 public:
  explicit RegionBuilder(const VoxelBox& extent) : extent_(extent) {}

  // For a chunk, or a branch whose children have their regions.
  std::unique_ptr<NodeRegions> Build(const Subtree& subtree) const;

  // The rest need subtrees that have their regions. An open node has just one.

  static uint32_t CountIn(const Subtree& subtree);
  Region RegionIn(const Subtree& subtree, uint32_t index) const;

  // The index of the region that holds a free voxel of a leaf.
  static uint32_t IndexAt(const Subtree& leaf, const Voxel& voxel);

  // The region of a branch that holds one of a child's, or kNoOwner.
  static uint32_t OwnerOf(const Subtree& branch, unsigned child,
                          uint32_t index) {
    const NodeRegions& regions = *branch.node->regions.get();
    return regions.owners[regions.first_member[child] + index];
  }

  // `high` must lie just beyond `low` along the axis. If their levels differ,
  // the larger must be a leaf. A portal may be visited more than once.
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

  // It is kept, or each update would walk the whole face again.
  const FacePortals& PortalsBetween(const Subtree& low, const Subtree& high,
                                    int axis) const;

  VoxelBox extent_;
};

}  // namespace airlane
