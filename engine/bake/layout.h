// Decides where a bake lays its voxels, and how large they are.
#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "engine/bake/bake_options.h"
#include "engine/bake/level.h"
#include "engine/bake/terrain.h"
#include "engine/octree/grid.h"

namespace airlane {

// Chooses one voxel size for the whole level. For a voxel level, it is the cell
// size. Otherwise it is a round number, at most half the smallest non-zero
// radius and a quarter of the shortest walker's height, unless that would make
// the map too large. With no such radius or walker, it is a size that makes a
// small map.
double ChooseVoxelSize(const Level& level, const BakeOptions& options);

struct Layout {
  Grid grid;
  // Set if the space under the ground is to be blocked.
  std::optional<Terrain> terrain;
};

// The level and the radii must already be validated. Warns about voxel sizes
// that are rounded or too coarse for the agents, and about geometry that no
// volume covers. A level that is cut into `tiles` may have that many times the
// detail.
absl::StatusOr<Layout> LayOut(const PlumbLine& plumb,
                              const BakeOptions& options, double tiles = 1);

}  // namespace airlane
