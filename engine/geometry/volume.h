// Boxes of a map that are baked at voxel sizes of their own.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/geometry/vec.h"

namespace airlane {

struct Volume {
  std::string name;
  Aabb bounds;
  double voxel_size = 0;  // Zero asks a bake for its default.

  bool operator==(const Volume&) const = default;
};

// What becomes of the space that no volume covers. The values are stored in
// .airmap files.
enum class Gap : uint8_t { kFree = 1, kBlocked = 2 };

// Volumes may touch and overlap. With none, a map has one voxel size and no
// gap.
struct VolumePlan {
  // A point belongs to the finest volume that holds it, or to the first of
  // several such. Nothing in the gap.
  std::optional<size_t> OwnerOf(const Vec3& point) const;

  // Disjoint boxes that make up what a volume owns, and the gap within
  // `bounds`. Both leave out slivers that are thinner than `least`.
  std::vector<Aabb> OwnedBy(size_t volume, double least) const;
  std::vector<Aabb> GapWithin(const Aabb& bounds, double least) const;

  // The volumes that touch `box`, in order, or all of them if it is absent. A
  // wrong box fails with INVALID_ARGUMENT.
  absl::StatusOr<std::vector<Volume>> VolumesIn(
      const std::optional<Aabb>& box) const;

  bool operator==(const VolumePlan&) const = default;

  std::vector<Volume> volumes;
  Gap gap = Gap::kFree;

  // Geometry and obstacles block in a free gap too, at this size. Zero asks a
  // bake for its default.
  double gap_voxel_size = 0;
};

}  // namespace airlane
