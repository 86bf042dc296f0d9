// The statistics that `airlane inspect` prints for a layer. Lengths are in
// world units.
#pragma once

#include <vector>

#include "engine/graph/layer.h"
#include "engine/octree/grid.h"

namespace airlane {

// How many nodes of each kind one level of the octree has.
struct LevelCounts {
  double side = 0;  // The side length of a node at this level.
  size_t branches = 0;
  size_t open = 0;
  size_t chunks = 0;
  size_t blocked = 0;
};

// A connected part of the free space.
struct RegionSummary {
  double volume = 0;
  size_t boxes = 0;
  Aabb bounds;
  Vec3 point{0};  // The centre of its largest box.
};

struct LayerSummary {
  double radius = 0;
  std::vector<LevelCounts> levels;  // From the root down.
  size_t boxes = 0;
  size_t portals = 0;
  std::vector<RegionSummary> regions;  // The largest first.

  // The layer's memory and, for comparison, what the same space would need at
  // the finest voxel size: as a fully subdivided octree with a byte for each
  // node, and as a grid with a byte for each voxel.
  size_t memory_bytes = 0;
  double full_octree_bytes = 0;
  double uniform_grid_bytes = 0;
};

LayerSummary Summarize(const Grid& grid, const Layer& layer);

}  // namespace airlane
