// Bakes a level into a map: the navigation data that worlds and searches use.
//
//   absl::StatusOr<std::shared_ptr<const Map>> map =
//       Bake(std::move(level), {.voxel_size = 0.25, .radii = {0.5, 2}});
//
// Bake() blocks until it is done, and any thread may call it. The map is
// immutable, so any number of worlds and threads may share it. The result does
// not depend on `options.threads`.
#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "engine/bake/bake_options.h"
#include "engine/bake/level.h"

namespace airlane {

class Map;

// Fails with INVALID_ARGUMENT for an invalid level or options,
// RESOURCE_EXHAUSTED if it would exceed the memory limit, or CANCELLED if it is
// interrupted.
absl::StatusOr<std::shared_ptr<const Map>> Bake(Level level,
                                                const BakeOptions& options);

}  // namespace airlane
