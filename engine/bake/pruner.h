#pragma once

#include "absl/status/statusor.h"
#include "engine/bake/bake_options.h"
#include "engine/bake/layout.h"
#include "engine/geometry/closed_meshes.h"
#include "engine/octree/grid.h"
#include "engine/octree/octree.h"

namespace airlane {

// Blocks the free space that a bake rules out: what is under the ground, the
// inside of filled meshes, and what no seed reaches. Surfaces have already cut
// that off from the rest, so it only has to drop whole boxes. Its arguments
// must outlive it.
class Pruner {
 public:
  Pruner(const PlumbLine& plumb, const Layout& layout,
         const BakeOptions& options);

  // Fails with INVALID_ARGUMENT if there are seeds, and all are blocked.
  absl::StatusOr<Octree> Prune(Octree tree, double radius,
                               Interrupt interrupt) const;

 private:
  const PlumbLine& plumb_;
  const std::optional<Terrain>& terrain_;
  const Grid& grid_;
  const BakeOptions& options_;
  ClosedMeshes filled_;
};

}  // namespace airlane
