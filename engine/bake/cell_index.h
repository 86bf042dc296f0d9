// A spatial index of a voxel model's solid cells, for casts and for baking
// walkable ground.
#pragma once

#include <vector>

#include "engine/bake/voxel_model.h"
#include "engine/geometry/bounds_index.h"
#include "engine/geometry/probe.h"

namespace airlane {

// It indexes whole chunks, and reads their cells from the model itself.
// Immutable.
class CellIndex {
 public:
  // An upper bound on the memory per part that VoxelModel::ForEachPart()
  // visits.
  static constexpr size_t kBytesPerPart = 256;

  CellIndex() = default;
  explicit CellIndex(const VoxelModel& model);

  // Calls `try_block` for the boxes of solid cells that may beat the probe's
  // score. `model` must equal the one that the index was built from.
  using BlockVisitor = absl::FunctionRef<void(const Aabb&)>;
  void Examine(const VoxelModel& model, const Probe& probe,
               BlockVisitor try_block) const;

  // Covers the solid cells that touch `box`, and perhaps a few more, with boxes
  // that are as long as possible along `axis`. All boxes are in world space.
  void ForEachPillarIn(const VoxelModel& model, const Aabb& box, int axis,
                       absl::FunctionRef<void(const Aabb&)> visit) const;

  size_t MemoryBytes() const {
    return parts_.capacity() * sizeof(Part) + index_.MemoryBytes();
  }

 private:
  struct Part {
    VoxelBox cells;
    bool all_solid;  // If false, the part lies within one listed chunk.
  };

  std::vector<Part> parts_;
  BoundsIndex index_;
};

}  // namespace airlane
