// Bakes a level into a map.
//
//   absl::StatusOr<std::shared_ptr<const Map>> map =
//       Bake(std::move(level), {.voxel_size = 0.25, .radii = {0.5, 2}});
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/bake/level.h"
#include "engine/bake/map.h"
#include "engine/base/machine.h"

namespace airlane {

// Lengths are in world units.
struct BakeOptions {
  double voxel_size = 1;

  // One layer is baked for each.
  std::vector<double> radii = {0};

  // Where agents may fly. By default a voxel level's own box, or any other
  // level's box padded by the largest radius and eight voxels.
  std::optional<Aabb> bounds{};

  // The map is the same for any number.
  int threads = UsableCores();

  // A bake that would need more is refused with RESOURCE_EXHAUSTED.
  size_t memory_limit_bytes = UsableMemoryBytes();

  // Told the share of the work that is done, one call at a time.
  std::function<void(double)> progress{};
};

absl::StatusOr<std::shared_ptr<const Map>> Bake(Level level,
                                                const BakeOptions& options);

}  // namespace airlane
