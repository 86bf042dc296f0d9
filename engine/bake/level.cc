#include "engine/bake/level.h"

#include "absl/strings/str_cat.h"
#include "engine/bake/voxel_model.h"
#include "engine/base/limits.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "engine/geometry/prepared_shape.h"

namespace airlane {

Aabb Level::Bounds() const {
  Aabb bounds;
  for (const Triangle& triangle : triangles) bounds.Include(triangle.bounds());
  for (const Solid& solid : solids) bounds.Include(solid.bounds());
  if (voxels) bounds.Include(voxels->bounds());
  return bounds;
}

double Level::AreaWithin(const Aabb& box) const {
  double area = 0;
  for (const Triangle& triangle : triangles) {
    area += std::min(triangle.SurfaceArea(),
                     triangle.bounds().Clipped(box).SurfaceArea() / 2);
  }
  for (const Solid& solid : solids) {
    area += std::min(solid.form()->SurfaceArea(),
                     solid.bounds().Clipped(box).SurfaceArea());
  }
  return area;
}

absl::Status Level::Check() const {
  const auto fits = [](const TriangleRange& range, size_t size) {
    return range.first <= size && range.count <= size - range.first;
  };
  for (const LevelObject& object : objects) {
    if (!fits(object.triangles, triangles.size()) ||
        !fits(object.solids, solids.size())) {
      return absl::InvalidArgumentError(
          "an object of the level lists triangles or solids that the level "
          "lacks");
    }
  }
  if (!engine.empty()) {
    AIRLANE_RETURN_IF_ERROR(CheckName("the engine's name", engine));
  }
  if (triangles.size() > limits::kLevelTriangles ||
      solids.size() > limits::kLevelObjects) {
    return absl::InvalidArgumentError(
        absl::StrCat("a level may have at most ", limits::kLevelTriangles,
                     " triangles and ", limits::kLevelObjects, " shapes"));
  }
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("triangle error", triangle_error));
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("a unit in metres", units.metres));
  AIRLANE_RETURN_IF_ERROR(CheckPositive("the level's scale", units.scale));
  for (int axis = 0; axis < 3; ++axis) {
    AIRLANE_RETURN_IF_ERROR(CheckPoint("an axis", units.axes[axis]));
  }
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
  for (const auto& [key, cells] : voxels->listed) {
    if (key % Cube().end_key() != 0) {
      return absl::InvalidArgumentError(
          "a chunk of the voxel level is not aligned");
    }
  }
  AIRLANE_RETURN_IF_ERROR(
      CheckPositive("the voxel level's cell size", voxels->cell_size));
  return CheckPoint("the voxel level's origin", voxels->origin);
}

}  // namespace airlane
