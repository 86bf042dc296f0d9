// Decides where a bake lays its voxels, and how large they are.
#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "engine/bake/bake_options.h"
#include "engine/bake/level.h"
#include "engine/bake/terrain.h"
#include "engine/octree/grid.h"

namespace airlane {

// The size to use if one must serve throughout. That is a voxel level's own
// cell size. Otherwise it is a round number: up to half the smallest radius
// above zero and a quarter of the shortest walker, or larger where that would
// make too large a map. With neither, it is one that makes a small map.
double ChooseVoxelSize(const Level& level, const BakeOptions& options);

struct Layout {
  Grid grid;
  std::optional<Terrain> terrain;  // If the space under it is to be blocked.
};

// The level and the radii must have been checked. It warns of voxels that are
// rounded or too coarse for the agents, and of geometry that no volume covers.
absl::StatusOr<Layout> LayOut(const PlumbLine& plumb,
                              const BakeOptions& options);

}  // namespace airlane
