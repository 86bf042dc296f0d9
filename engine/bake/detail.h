// Chooses volumes for a level that is too large to bake finely throughout.
#pragma once

#include "engine/bake/level_index.h"
#include "engine/geometry/volume.h"

namespace airlane {

struct DetailRequest {
  Aabb bounds;            // Of the map.
  double radius = 0;      // The largest agent radius.
  double fine_voxel = 0;  // The voxel size that the agents need.

  // The voxel size for open ground and air: `fine_voxel` times a power of two.
  double coarse_voxel = 0;

  double most_chunks = 0;  // For all the volumes together.
  int threads = 1;
};

// Plans fine volumes around the level's detail, which is whatever can leave a
// narrow opening: solids, voxel cells, walls, the rims of holes, and floors
// with something close above them.
//
// If that takes more than `most_chunks`, the largest pieces are left coarse
// first. If the small ones still take too many, the volumes' voxels grow, up to
// the coarse size. The plan has no volumes if the level has no detail.
VolumePlan PlanForDetail(const PlumbLine& plumb, const DetailRequest& request);

// The mean height of the walls and shapes within `box`, or infinity if there
// are none.
double WallHeight(const PlumbLine& plumb, const Aabb& box);

}  // namespace airlane
