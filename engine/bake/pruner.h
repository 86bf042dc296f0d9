#pragma once

#include "absl/status/statusor.h"
#include "engine/bake/bake_options.h"
#include "engine/bake/level.h"
#include "engine/geometry/closed_meshes.h"
#include "engine/octree/grid.h"
#include "engine/octree/octree.h"

namespace airlane {

// Blocks the free space that a bake's options rule out: the inside of filled
// meshes, and what no seed reaches. Surfaces have already cut that off from the
// rest, so it only has to drop whole components. Its arguments must outlive it.
class Pruner {
 public:
  Pruner(const Level& level, const Grid& grid, const BakeOptions& options);

  // Fails with INVALID_ARGUMENT if there are seeds, and all are blocked.
  absl::StatusOr<Octree> Prune(Octree tree, double radius,
                               Interrupt interrupt) const;

 private:
  const Grid& grid_;
  const BakeOptions& options_;
  ClosedMeshes filled_;
};

}  // namespace airlane
