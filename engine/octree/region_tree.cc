#include "engine/octree/region_tree.h"

#include <array>
#include <memory>

#include "engine/base/invariant.h"
#include "engine/octree/region_builder.h"

namespace airlane {
namespace {

// Builds the regions of all nodes that have none. Returns false if interrupted.
bool BuildMissing(const RegionBuilder& builder, const Subtree& subtree,
                  Interrupt interrupt) {
  const Node* node = subtree.node;
  if (node == nullptr || node->is_open() || node->regions.get() != nullptr) {
    return true;
  }
  for (unsigned i = 0; i < 8 && node->is_branch(); ++i) {
    if (!BuildMissing(builder, subtree.Child(i), interrupt)) return false;
  }
  std::unique_ptr<NodeRegions> built = builder.Build(subtree);
  node->regions.Publish(built);
  return !node->is_branch() || !interrupt();
}

struct NeighbourWalk {
  void Descend(const Subtree& other) const {
    if (other.node == nullptr) return;
    if (other.is_branch() && other.cube.level > level) {
      other.ForEachChildBeside(bounds,
                               [&](unsigned i) { Descend(other.Child(i)); });
      return;
    }
    const VoxelBox here = region.home.cube.voxels();
    const VoxelBox there = other.cube.voxels();
    for (int axis = 0; axis < 3; ++axis) {
      if (here.hi[axis] == there.lo[axis]) {
        builder.ForEachPortal(region.home, other, axis,
                              [&](const RegionPortal& portal) {
                                if (portal.low == region.index) {
                                  visit({other, portal.high}, portal.bounds);
                                }
                              });
      } else if (there.hi[axis] == here.lo[axis]) {
        builder.ForEachPortal(other, region.home, axis,
                              [&](const RegionPortal& portal) {
                                if (portal.high == region.index) {
                                  visit({other, portal.low}, portal.bounds);
                                }
                              });
      }
    }
  }

  const RegionBuilder& builder;
  RegionTree::Handle region;
  VoxelBox bounds;
  int level;
  RegionTree::Visit visit;
};

}  // namespace

absl::StatusOr<RegionTree> RegionTree::Of(const Octree& tree,
                                          Interrupt interrupt) {
  if (!BuildMissing(RegionBuilder(tree.extent()), tree.top(), interrupt)) {
    return absl::CancelledError("search interrupted");
  }
  return RegionTree(tree);
}

// Descends to the leaf, and climbs back to the level. A region that reaches no
// face of its cube is the same at every level above, so the climb ends there.
RegionTree::Handle RegionTree::At(const Voxel& voxel, int level) const {
  std::array<const Node*, limits::kAxisBits + 1> path;  // By level.
  const auto subtree_at = [&](int its_level) {
    return Subtree{path[static_cast<size_t>(its_level)],
                   {voxel >> its_level << its_level, its_level}};
  };
  int at = tree_->cube().level;
  for (const Node* node = tree_->root().get();;
       node = node->children()[ChildAt(voxel, --at)].get()) {
    AIRLANE_ASSERT(node != nullptr);  // The voxel is free.
    path[static_cast<size_t>(at)] = node;
    if (!node->is_branch()) break;
  }

  uint32_t index = RegionBuilder::IndexAt(subtree_at(at), voxel);
  for (; at < std::min(level, tree_->cube().level); ++at) {
    const uint32_t owner =
        RegionBuilder::OwnerOf(subtree_at(at + 1), ChildAt(voxel, at), index);
    if (owner == NodeRegions::kNoOwner) break;
    index = owner;
  }
  return {subtree_at(at), index};
}

double RegionTree::VolumeOf(const Handle& region) const {
  return RegionBuilder(tree_->extent())
      .RegionIn(region.home, region.index)
      .volume;
}

void RegionTree::ForEachNeighbour(Handle region, int level, Visit visit) const {
  const RegionBuilder builder(tree_->extent());
  const VoxelBox bounds = builder.RegionIn(region.home, region.index).bounds;
  NeighbourWalk{builder, region, bounds, level, visit}.Descend(tree_->top());
}

}  // namespace airlane
