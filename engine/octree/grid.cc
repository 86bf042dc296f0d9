#include "engine/octree/grid.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

Voxel ClampToVoxel(const GridPoint& point, const VoxelBox& within) {
  return Voxel(glm::clamp(point, GridPoint(within.lo), GridPoint(within.hi)));
}

Aabb AsAabb(const VoxelBox& box) { return {Vec3(box.lo), Vec3(box.hi)}; }

}  // namespace

absl::StatusOr<Grid> Grid::Create(const Aabb& bounds, double voxel_size,
                                  const Vec3& anchor) {
  AIRLANE_RETURN_IF_ERROR(CheckPositive("voxel size", voxel_size));
  AIRLANE_RETURN_IF_ERROR(CheckBox("the bounds", bounds));
  AIRLANE_RETURN_IF_ERROR(CheckPoint("the grid's anchor", anchor));
  if (voxel_size < limits::kSmallestVoxel) {
    return absl::InvalidArgumentError(absl::StrCat(
        "voxel size must be at least ", FormatNumber(limits::kSmallestVoxel),
        ", but is ", FormatNumber(voxel_size)));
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
        "at voxel size ", FormatNumber(voxel_size), " the bounds are ",
        FormatNumber(std::ceil(across)), " voxels across, and the limit is ",
        limits::kVoxelsPerAxis, "; raise the voxel size or shrink the bounds"));
  }
  const double farthest = MaxComponent(glm::max(
      glm::abs(anchor), glm::max(glm::abs(bounds.lo), glm::abs(bounds.hi))));
  if (farthest / voxel_size > limits::kVoxelsFromOrigin) {
    return absl::InvalidArgumentError(
        absl::StrCat("the level lies ", FormatNumber(farthest),
                     " from the origin, too far to resolve voxel size ",
                     FormatNumber(voxel_size),
                     "; raise the voxel size or offset the level"));
  }
  while (grid.root_.side() < across) ++grid.root_.level;
  return grid;
}

absl::Status Grid::SetVolumes(VolumePlan plan) {
  if (plan.volumes.empty() || plan.volumes.size() > limits::kChosenVolumes) {
    return absl::InvalidArgumentError(
        absl::StrCat("a map may have 1 to ", limits::kChosenVolumes,
                     " volumes, but has ", plan.volumes.size()));
  }
  if (plan.gap != Gap::kFree && plan.gap != Gap::kBlocked) {
    return absl::InvalidArgumentError("the gap must be free or blocked");
  }
  AIRLANE_ASSIGN_OR_RETURN(
      gap_coarseness_, InContext("the gap", RoundDown(plan.gap_voxel_size)));
  coarsest_ = gap_coarseness_;
  volumes_.clear();
  absl::flat_hash_set<absl::string_view> names;
  for (Volume& volume : plan.volumes) {
    AIRLANE_RETURN_IF_ERROR(CheckName("a volume's name", volume.name));
    const std::string which = absl::StrCat("volume \"", volume.name, "\"");
    if (!names.insert(volume.name).second) {
      return absl::InvalidArgumentError(absl::StrCat(which, " is named twice"));
    }
    AIRLANE_RETURN_IF_ERROR(CheckBox(which, volume.bounds));
    AIRLANE_ASSIGN_OR_RETURN(const int coarseness,
                             InContext(which, RoundDown(volume.voxel_size)));
    // Shrinking the volume a little keeps it out of a chunk that it only
    // touches.
    const Aabb inner = volume.bounds.Grown(-2 * kRounding * voxel_size_);
    if (!inner.Touches(bounds_)) {
      return absl::InvalidArgumentError(
          absl::StrCat(which, " has no room within the bounds"));
    }
    volumes_.push_back({VoxelsTouching(inner, root_.voxels()), coarseness});
    coarsest_ = std::max(coarsest_, coarseness);
  }
  volume_index_ = BoundsIndex(
      volumes_.size(), [&](size_t i) { return AsAabb(volumes_[i].voxels); }, 4);
  plan_ = std::move(plan);
  return absl::OkStatus();
}

absl::StatusOr<int> Grid::RoundDown(double& voxel_size) const {
  AIRLANE_RETURN_IF_ERROR(CheckPositive("voxel size", voxel_size));
  // The tolerance is for floats: 0.15 is stored as 0.15000001, and 0.3 is just
  // under twice that.
  const int power = std::ilogb(voxel_size / voxel_size_ * (1 + 1e-6));
  if (power < 0 || power > limits::kCoarsening) {
    return absl::InvalidArgumentError(
        absl::StrCat("voxel size ", FormatNumber(voxel_size), " must be 1 to ",
                     1 << limits::kCoarsening, " times the map's finest, ",
                     FormatNumber(voxel_size_)));
  }
  voxel_size = std::ldexp(voxel_size_, power);
  return power;
}

int Grid::CoarsenessIn(const Cube& cube) const {
  int finest = coarsest_;
  bool within_one = false;
  volume_index_.AnyIn(AsAabb(cube.voxels()), [&](size_t i) {
    const GridVolume& volume = volumes_[i];
    if (!volume.voxels.Overlaps(cube.voxels())) return false;
    finest = std::min(finest, volume.coarseness);
    within_one = within_one || volume.voxels.Contains(cube.voxels());
    return finest == 0;
  });
  return within_one || plan_.gap == Gap::kBlocked
             ? finest
             : std::min(finest, gap_coarseness_);
}

double Grid::VoxelSizeAt(const Voxel& voxel) const {
  int level = std::min(kChunkLevel + coarsest_, root_.level);
  while (!IsChunk({voxel >> level << level, level})) --level;
  return voxel_size_ * (1 << (level - kChunkLevel));
}

bool Grid::IsShut(const Cube& cube) const {
  return plan_.gap == Gap::kBlocked &&
         std::ranges::none_of(volumes_, [&](const GridVolume& volume) {
           return volume.voxels.Overlaps(cube.voxels());
         });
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
