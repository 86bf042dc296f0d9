// The connectivity data that a node caches. region_tree.h explains regions.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "engine/base/published.h"
#include "engine/octree/voxel.h"

namespace airlane {

// A connected part of the free space in one cube.
struct Region {
  VoxelBox bounds;
  float volume = 0;  // In voxels.
};

// Where two regions meet across the face between two cubes. `low` and `high`
// are their indices in the lower and the higher cube.
struct RegionPortal {
  uint32_t low;
  uint32_t high;
  VoxelBox bounds;  // The flat rectangle around all the places where they meet.
};

// All the portals between a node and one neighbour, in a linked list.
struct FacePortals {
  // The neighbour's serial number or, if it is an open node, a face number
  // below 6.
  uint64_t neighbour = 0;
  std::vector<RegionPortal> portals{};
  Published<FacePortals> next{};
};

struct NodeRegions {
  // The entry in `owners` for a child's region that touches no face of the
  // child's cube.
  static constexpr uint32_t kNoOwner = std::numeric_limits<uint32_t>::max();

  absl::InlinedVector<Region, 1> regions;

  // The region that each member belongs to. A chunk's members are its boxes,
  // and the list is empty if it has only one region. A branch's members are the
  // regions of its children, and those of child i start at first_member[i].
  std::vector<uint32_t> owners;
  std::array<uint32_t, 8> first_member{};

  // Newer nodes have higher serial numbers. Of two neighbours, the newer one
  // stores the portals between them, so a baked node never stores any for a
  // world's obstacles.
  uint64_t serial = 0;
  Published<FacePortals> faces;
};

}  // namespace airlane
