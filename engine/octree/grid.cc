#include "engine/octree/grid.h"

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

Voxel ClampToVoxel(const GridPoint& point, const VoxelBox& within) {
  return Voxel(glm::clamp(point, GridPoint(within.lo), GridPoint(within.hi)));
}

}  // namespace

absl::StatusOr<Grid> Grid::Create(const Aabb& bounds, double voxel_size,
                                  const Vec3& anchor) {
  AIRLANE_RETURN_IF_ERROR(CheckPositive("voxel size", voxel_size));
  AIRLANE_RETURN_IF_ERROR(
      CheckPoint("the low corner of the bounds", bounds.lo));
  AIRLANE_RETURN_IF_ERROR(
      CheckPoint("the high corner of the bounds", bounds.hi));
  AIRLANE_RETURN_IF_ERROR(CheckPoint("the grid's anchor", anchor));
  if (MinComponent(bounds.size()) <= 0) {
    return absl::InvalidArgumentError(
        absl::StrCat("the low corner of the bounds (", ToString(bounds.lo),
                     ") must be below the high corner (", ToString(bounds.hi),
                     ") on every axis"));
  }
  if (voxel_size < limits::kSmallestVoxel) {
    return absl::InvalidArgumentError(
        absl::StrCat("voxel size must be at least ", limits::kSmallestVoxel,
                     ", but is ", voxel_size));
  }

  Grid grid;
  grid.bounds_ = bounds;
  grid.voxel_size_ = voxel_size;
  grid.anchor_ = anchor;
  grid.origin_ =
      anchor + glm::floor((bounds.lo - anchor) / voxel_size) * voxel_size;
  const double across = MaxComponent(grid.ToGrid(bounds.hi));
  if (across > limits::kVoxelsPerAxis) {
    return absl::InvalidArgumentError(absl::StrCat(
        "at voxel size ", voxel_size, " the bounds are ", across,
        " voxels across, and the limit is ", limits::kVoxelsPerAxis,
        "; raise the voxel size or shrink the bounds"));
  }
  const double farthest = MaxComponent(glm::max(
      glm::abs(anchor), glm::max(glm::abs(bounds.lo), glm::abs(bounds.hi))));
  if (farthest / voxel_size > limits::kVoxelsFromOrigin) {
    return absl::InvalidArgumentError(
        absl::StrCat("the level lies ", farthest,
                     " from the origin, too far to resolve voxel size ",
                     voxel_size, "; raise the voxel size or offset the level"));
  }
  while (grid.root_.side() < across) ++grid.root_.level;
  return grid;
}

VoxelBox Grid::VoxelsTouching(const Aabb& box, const VoxelBox& within) const {
  return {ClampToVoxel(glm::floor(ToGrid(box.lo) - kRounding), within),
          ClampToVoxel(glm::floor(ToGrid(box.hi) + kRounding) + 1.0, within)};
}

VoxelBox Grid::Extent(double radius) const {
  const Aabb inner = bounds_.Grown(-radius);
  return {
      ClampToVoxel(glm::ceil(ToGrid(inner.lo) - kRounding), root_.voxels()),
      ClampToVoxel(glm::floor(ToGrid(inner.hi) + kRounding), root_.voxels())};
}

}  // namespace airlane
