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

// Both are cut to `within`, and fail with RESOURCE_EXHAUSTED where they would
// be too much for an editor. Blocked voxels are merged into boxes. Free boxes
// are drawn a little small, so that each can be told from its neighbours.
absl::StatusOr<Overlay> DrawBlockedVoxels(const Grid& grid, const Octree& tree,
                                          const Aabb& within);
absl::StatusOr<Overlay> DrawFreeBoxes(const Grid& grid, const Octree& tree,
                                      const Aabb& within);

// As thin rods, because not every editor imports lines.
Overlay DrawPaths(std::span<const Path> paths, double thickness);

}  // namespace airlane
