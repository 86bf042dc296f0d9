// What a node knows of its own connectivity. region_tree.h explains regions.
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

// Two regions that meet across the face between two cubes, by their indices.
struct RegionPortal {
  uint32_t low;
  uint32_t high;
  VoxelBox bounds;  // The flat rectangle around all the places where they meet.
};

// All the portals between a node and one neighbour.
struct FacePortals {
  uint64_t neighbour = 0;  // Its serial number, or below 6 for an open one.
  std::vector<RegionPortal> portals{};
  Published<FacePortals> next{};
};

struct NodeRegions {
  // The owner of a region that reaches no face of its cube.
  static constexpr uint32_t kNoOwner = std::numeric_limits<uint32_t>::max();

  absl::InlinedVector<Region, 1> regions;

  // The region that each member belongs to. A chunk's members are its boxes,
  // and it lists none if it has one region. A branch's are the regions of its
  // children, and those of child i start at first_member[i].
  std::vector<uint32_t> owners;
  std::array<uint32_t, 8> first_member{};

  // Of two neighbours, the one with the higher number keeps their face. So a
  // baked node never keeps one for a world's obstacles.
  uint64_t serial = 0;
  Published<FacePortals> faces;
};

}  // namespace airlane
