// Looks up one octree node and its relatives, for the viewer.
#pragma once

#include <optional>
#include <vector>

#include "engine/inspect/octant.h"

namespace airlane {

// A node of an octree and those around it. The tree must outlive it.
struct Family {
  Octant node;
  std::optional<Octant> parent{};
  std::vector<Octant> children{};

  // The undivided nodes, free or solid, that share part of a face with it, up
  // to limits::kInspectedItems.
  std::vector<Octant> neighbours{};

  std::optional<Octant> leaf{};  // The 4×4×4 leaf that is or contains the node.
};

// Descends to `level`, or else to a leaf, unless a node above is undivided. The
// voxel must be within the tree's extent.
Family FamilyAt(const Octree& tree, const Voxel& voxel,
                std::optional<int> level);

}  // namespace airlane
