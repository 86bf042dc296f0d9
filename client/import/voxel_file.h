// Reads .3dmap voxel files.
#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/bake/voxel_model.h"

namespace airlane {

// Parses a .3dmap: the row `voxel X Y Z`, then a row `x y z` for each solid
// cell. After `rev_voxel X Y Z`, the rows are the free cells instead.
absl::StatusOr<VoxelModel> ParseVoxelFile(absl::string_view text);

}  // namespace airlane
