// Decides where a bake lays its voxels, and how large they are.
#pragma once

#include "absl/status/statusor.h"
#include "engine/bake/bake_options.h"
#include "engine/bake/level.h"
#include "engine/octree/grid.h"

namespace airlane {

// A voxel level's own cell size. Otherwise a round number: up to half the
// smallest radius above zero and a quarter of the shortest walker, or larger
// where that would make too large a map. With neither, one that makes a small
// map.
double ChooseVoxelSize(const Level& level, const BakeOptions& options);

// The level and the radii must have been checked. It warns of voxel sizes that
// it rounds, and of geometry that no volume covers.
absl::StatusOr<Grid> LayOutGrid(const Level& level, const BakeOptions& options);

}  // namespace airlane
