#include "engine/bake/level.h"

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"

namespace airlane {

Aabb Level::Bounds() const {
  Aabb bounds;
  for (const Triangle& triangle : triangles) bounds.Include(triangle.bounds());
  for (const Solid& solid : solids) bounds.Include(solid.bounds());
  if (voxels) bounds.Include(voxels->bounds());
  return bounds;
}

absl::Status Level::Check() const {
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("triangle error", triangle_error));
  if (up != UpAxis::kY && up != UpAxis::kZ) {
    return absl::InvalidArgumentError("the up axis must be y or z");
  }
  for (const Triangle& triangle : triangles) {
    for (const Vec3& corner : triangle.corners) {
      AIRLANE_RETURN_IF_ERROR(CheckPoint("a triangle's corner", corner));
    }
  }
  if (!voxels) return absl::OkStatus();
  if (MinComponent(voxels->size) < 1 ||
      MaxComponent(voxels->size) > limits::kVoxelsPerAxis) {
    return absl::InvalidArgumentError(
        absl::StrCat("a voxel level must have 1 to ", limits::kVoxelsPerAxis,
                     " cells on each axis"));
  }
  AIRLANE_RETURN_IF_ERROR(
      CheckPositive("the voxel level's cell size", voxels->cell_size));
  return CheckPoint("the voxel level's origin", voxels->origin);
}

}  // namespace airlane
