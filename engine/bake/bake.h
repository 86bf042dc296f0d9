// Bakes a level into a map.
//
//   absl::StatusOr<std::shared_ptr<const Map>> map =
//       Bake(std::move(level), {.voxel_size = 0.25, .radii = {0.5, 2}});
#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "engine/bake/bake_options.h"
#include "engine/bake/level.h"

namespace airlane {

class Map;

absl::StatusOr<std::shared_ptr<const Map>> Bake(Level level,
                                                const BakeOptions& options);

}  // namespace airlane
