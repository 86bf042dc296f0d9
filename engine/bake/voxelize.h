// The main step of a bake: voxelizes a whole level.
#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "engine/bake/level.h"
#include "engine/octree/grid.h"
#include "engine/octree/octree.h"

namespace airlane {

// The peak memory per chunk during a bake, for a chunk on a slanted or curved
// surface with its boxes, portals and landmarks.
inline constexpr size_t kBakeBytesPerChunk = 8192;

// Turns a level into octrees, one radius at a time. The level and the grid
// must outlive it.
class Voxelizer {
 public:
  // With `within`, which must lie on the faces of chunks, all else is blocked.
  Voxelizer(const Level& level, const Grid& grid, double largest_radius,
            const std::optional<VoxelBox>& within = {});

  // A quick, rough count of the chunks that the level's surfaces cross.
  double EstimateChunks() const;

  // The tree is the same on any number of threads. `progress` is called with
  // the fraction that is done, one call at a time. Fails with
  // RESOURCE_EXHAUSTED if there are more than `max_chunks`. Any of the threads
  // may poll `interrupt`.
  absl::StatusOr<Octree> Run(double radius, size_t max_chunks, int threads,
                             absl::FunctionRef<void(double)> progress,
                             Interrupt interrupt) const;

 private:
  const Level& level_;
  const Grid& grid_;
  VoxelBox within_;
  // The level's voxel model, if its cells match the grid's voxels and can be
  // copied.
  const VoxelModel* copied_ = nullptr;
  // Solid cells that are not copied, and a blocked gap.
  std::vector<Aabb> blocks_;
};

}  // namespace airlane
