#include "engine/inspect/family.h"

namespace airlane {
namespace {

void FindNeighbours(const Octant& octant, const VoxelBox& of,
                    std::vector<Octant>& found) {
  const VoxelBox voxels = octant.voxels();
  if (found.size() == limits::kInspectedItems || of.Contains(voxels) ||
      !voxels.Overlaps(of.Grown(1))) {
    return;
  }
  if (!voxels.Overlaps(of) && !voxels.SharesFaceWith(of)) return;
  if (octant.blocked() != Fill::kSome) {
    found.push_back(octant);
    return;
  }
  for (unsigned i = 0; i < 8; ++i) FindNeighbours(octant.Child(i), of, found);
}

}  // namespace

Family FamilyAt(const Octree& tree, const Voxel& voxel,
                std::optional<int> level) {
  Family family{Octant(tree)};
  Octant& node = family.node;
  while (node.blocked() == Fill::kSome) {
    if (node.is_leaf()) family.leaf = node;
    if (level ? node.cube().level <= *level : node.is_leaf()) break;
    family.parent = node;
    node = node.Child(ChildAt(voxel, node.cube().level - 1));
  }
  for (unsigned i = 0; i < 8 && node.blocked() == Fill::kSome; ++i) {
    if (!node.Child(i).voxels().empty()) {
      family.children.push_back(node.Child(i));
    }
  }
  FindNeighbours(Octant(tree), node.voxels(), family.neighbours);
  return family;
}

}  // namespace airlane
