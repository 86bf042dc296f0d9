// Converts to and from the grid space of inspection.proto.
#pragma once

#include <span>

#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "engine/octree/grid.h"
#include "proto/wire_geometry.h"

namespace airlane {

using Floats = google::protobuf::RepeatedField<float>;

template <typename Vector>
void AppendFloats(const Vector& vector, Floats& out) {
  for (int axis = 0; axis < 3; ++axis) {
    out.Add(static_cast<float>(vector[axis]));
  }
}

inline void AppendInGrid(const Grid& grid, std::span<const Vec3> points,
                         Floats& out) {
  for (const Vec3& point : points) AppendFloats(grid.ToGrid(point), out);
}

// The voxels of a request's `within`.
template <typename Request>
absl::StatusOr<VoxelBox> RangeOf(const Grid& grid, const Request& request) {
  if (!request.has_within()) return grid.root().voxels();
  const Aabb box = FromWire(request.within());
  AIRLANE_RETURN_IF_ERROR(CheckPoint("within.low", box.lo));
  AIRLANE_RETURN_IF_ERROR(CheckPoint("within.high", box.hi));
  const auto clamp =
      [side = static_cast<double>(grid.root().side())](const Vec3& corner) {
        return Voxel(glm::clamp(corner, 0.0, side));
      };
  return VoxelBox{clamp(glm::floor(box.lo)), clamp(glm::ceil(box.hi))};
}

}  // namespace airlane
