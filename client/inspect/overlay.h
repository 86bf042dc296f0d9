// Meshes that show a bake, to lay over the level in an editor.
#pragma once

#include <array>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "engine/geometry/shape.h"
#include "engine/octree/grid.h"
#include "engine/octree/octree.h"
#include "engine/search/path.h"

namespace airlane {

struct Overlay {
  std::string name;
  std::array<double, 4> colour;  // Red, green, blue and opacity.
  Mesh mesh{};
};

// Both clip to `within`, and fail with RESOURCE_EXHAUSTED if there are too many
// boxes for an editor. Blocked voxels are merged into boxes. Free boxes are
// shrunk slightly, so that neighbours can be told apart.
absl::StatusOr<Overlay> DrawBlockedVoxels(const Grid& grid, const Octree& tree,
                                          const Aabb& within);
absl::StatusOr<Overlay> DrawFreeBoxes(const Grid& grid, const Octree& tree,
                                      const Aabb& within);

// Draws paths as thin rods, because not every editor imports lines.
Overlay DrawPaths(std::span<const Path> paths, double thickness);

}  // namespace airlane
