// Tells which parts of a tree's free space are connected, at every level.
//
//   AIRLANE_ASSIGN_OR_RETURN(RegionTree regions, RegionTree::Of(tree, stop));
//   if (!regions.Connects(start, goal)) return Unreachable();
//
// A region is a connected part of the free space in one node. A chunk's regions
// are made of its boxes, and a branch's of its children's regions. They depend
// only on the node's subtree, so the node caches them for every tree that
// shares it. After an update, only the new nodes need their regions computed.
#pragma once

#include <cstdint>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "engine/base/interrupt.h"
#include "engine/octree/octree.h"

namespace airlane {

// A cheap handle that any thread may use. The tree must outlive it. Every voxel
// passed to it must be free.
class RegionTree {
 public:
  // Computes the regions of the nodes that have none yet. Fails only if
  // interrupted, and then the finished nodes keep their regions.
  static absl::StatusOr<RegionTree> Of(const Octree& tree, Interrupt interrupt);

  // Identifies a region by its node and its index there.
  struct Handle {
    bool operator==(const Handle& other) const {
      return home.cube == other.home.cube && index == other.index;
    }
    template <typename Hash>
    friend Hash AbslHashValue(Hash hash, const Handle& region) {
      const Voxel& origin = region.home.cube.origin;
      return Hash::combine(std::move(hash), origin.x, origin.y, origin.z,
                           region.index);
    }

    Subtree home;
    uint32_t index = 0;
  };

  // The region that contains `voxel`, in the node of that level, or in the leaf
  // if the leaf is larger.
  Handle At(const Voxel& voxel, int level) const;

  // The connected component of `voxel`: all the space reachable from it.
  Handle ComponentAt(const Voxel& voxel) const {
    return At(voxel, tree_->cube().level);
  }
  bool Connects(const Voxel& a, const Voxel& b) const {
    return ComponentAt(a) == ComponentAt(b);
  }

  double VolumeOf(const Handle& region) const;  // In voxels.

  // Visits the regions at `level` that are adjacent to `region`, some perhaps
  // more than once. `portal` is the flat rectangle around all the places where
  // the two meet.
  using Visit = absl::FunctionRef<void(const Handle&, const VoxelBox& portal)>;
  void ForEachNeighbour(Handle region, int level, Visit visit) const;

 private:
  explicit RegionTree(const Octree& tree) : tree_(&tree) {}

  const Octree* tree_;
};

}  // namespace airlane
