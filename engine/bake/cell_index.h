#pragma once

#include <vector>

#include "engine/bake/voxel_model.h"
#include "engine/geometry/bounds_index.h"
#include "engine/geometry/probe.h"

namespace airlane {

// Leads probes to the solid cells of a voxel model. It indexes chunks, and
// reads the cells off the model's own bits. Immutable.
class CellIndex {
 public:
  // The most that it takes for each of VoxelModel::ForEachPart().
  static constexpr size_t kBytesPerPart = 256;

  CellIndex() = default;
  explicit CellIndex(const VoxelModel& model);

  // `model` must equal the one that it was made from.
  void Examine(const VoxelModel& model, Probe& probe) const;

  // Covers the solid cells that touch `box`, and a few more, with blocks that
  // are as long as can be along `axis`. World space.
  void ForEachPillarIn(const VoxelModel& model, const Aabb& box, int axis,
                       absl::FunctionRef<void(const Aabb&)> visit) const;

  size_t MemoryBytes() const {
    return parts_.capacity() * sizeof(Part) + index_.MemoryBytes();
  }

 private:
  struct Part {
    VoxelBox cells;
    bool all_solid;  // Or else it lies within one listed chunk.
  };

  std::vector<Part> parts_;
  BoundsIndex index_;
};

}  // namespace airlane
