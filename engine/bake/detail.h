// Chooses volumes for a level that is too large to bake finely throughout.
#pragma once

#include <optional>

#include "engine/bake/level_index.h"
#include "engine/geometry/volume.h"

namespace airlane {

struct DetailRequest {
  Aabb bounds;            // Of the map.
  double radius = 0;      // The largest.
  double fine_voxel = 0;  // What the agents call for.

  // For open ground and the air. It is the first times a power of two.
  double coarse_voxel = 0;

  double most_chunks = 0;  // For all the volumes together.
  int threads = 1;
};

// Fine volumes round the level's detail: its shapes, cells and walls, the rims
// of holes, and floors with something close above them. Those are what can
// leave a narrow gap.
//
// If that is too much, the largest pieces are left coarse first. If the small
// ones are still too many, the volumes' voxels grow, up to the coarse size.
// The plan has no volumes if the level has no detail.
VolumePlan PlanForDetail(const PlumbLine& plumb, const DetailRequest& request);

// The mean height of the walls and shapes within `box`, or infinity if there
// are none.
double WallHeight(const PlumbLine& plumb, const Aabb& box);

}  // namespace airlane
