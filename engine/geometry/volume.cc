#include "engine/geometry/volume.h"

#include <utility>

#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

// Subtracts `hole` from `boxes`, and drops pieces no thicker than `least`.
void CutOut(const Aabb& hole, double least, std::vector<Aabb>& boxes) {
  std::vector<Aabb> left;
  const auto keep = [&](const Aabb& box) {
    if (MinComponent(box.size()) > least) left.push_back(box);
  };
  for (Aabb box : boxes) {
    const Aabb shared = box.Clipped(hole);
    if (MinComponent(shared.size()) <= 0) {
      keep(box);
      continue;
    }
    for (int axis = 0; axis < 3; ++axis) {
      Aabb below = box;
      Aabb above = box;
      box.lo[axis] = below.hi[axis] = shared.lo[axis];
      box.hi[axis] = above.lo[axis] = shared.hi[axis];
      keep(below);
      keep(above);
    }
  }
  boxes = std::move(left);
}

bool Outranks(std::span<const Volume> volumes, size_t a, size_t b) {
  return std::pair(volumes[a].voxel_size, a) <
         std::pair(volumes[b].voxel_size, b);
}

}  // namespace

std::optional<size_t> VolumePlan::OwnerOf(const Vec3& point) const {
  std::optional<size_t> owner;
  for (size_t i = 0; i < volumes.size(); ++i) {
    if (volumes[i].bounds.Contains(point) &&
        (!owner || Outranks(volumes, i, *owner))) {
      owner = i;
    }
  }
  return owner;
}

std::vector<Aabb> VolumePlan::OwnedBy(size_t volume, double least) const {
  std::vector<Aabb> boxes = {volumes[volume].bounds};
  for (size_t i = 0; i < volumes.size(); ++i) {
    if (Outranks(volumes, i, volume)) CutOut(volumes[i].bounds, least, boxes);
  }
  return boxes;
}

std::vector<Aabb> VolumePlan::GapWithin(const Aabb& bounds,
                                        double least) const {
  if (volumes.empty()) return {};
  std::vector<Aabb> boxes = {bounds};
  for (const Volume& volume : volumes) CutOut(volume.bounds, least, boxes);
  return boxes;
}

absl::StatusOr<std::vector<Volume>> VolumePlan::VolumesIn(
    const std::optional<Aabb>& box) const {
  if (!box) return volumes;
  AIRLANE_RETURN_IF_ERROR(CheckPoint("box.low", box->lo));
  AIRLANE_RETURN_IF_ERROR(CheckPoint("box.high", box->hi));
  if (box->empty()) {
    return absl::InvalidArgumentError(
        "box.low must not be above box.high on any axis");
  }
  std::vector<Volume> touching = volumes;
  std::erase_if(touching,
                [&](const Volume& each) { return !each.bounds.Touches(*box); });
  return touching;
}

}  // namespace airlane
