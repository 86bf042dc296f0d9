// The bake's step that blocks free space which agents should not use.
#pragma once

#include "absl/status/statusor.h"
#include "engine/bake/bake_options.h"
#include "engine/bake/layout.h"
#include "engine/geometry/closed_meshes.h"
#include "engine/octree/grid.h"
#include "engine/octree/octree.h"

namespace airlane {

// Blocks the space under the ground, the inside of filled meshes, and whatever
// no seed reaches. Surfaces have already cut that space off from the rest, so
// only whole boxes are dropped. The constructor's arguments must outlive it.
class Pruner {
 public:
  Pruner(const PlumbLine& plumb, const Layout& layout,
         const BakeOptions& options);

  // Fails with INVALID_ARGUMENT if there are seeds, and all are blocked. For a
  // tile, it fails with ABORTED if a route could lead under the ground.
  absl::StatusOr<Octree> Prune(Octree tree, double radius, Interrupt interrupt,
                               bool is_tile = false) const;

 private:
  const PlumbLine& plumb_;
  const std::optional<Terrain>& terrain_;
  const Grid& grid_;
  const BakeOptions& options_;
  ClosedMeshes filled_;
};

}  // namespace airlane
