// Volumes: boxes of a map that are baked at their own voxel sizes, so that a
// large level can have fine voxels only where it needs them.
//
//   BakeOptions options;
//   options.plan.volumes.push_back(
//       {.name = "keep", .bounds = {Vec3(0), Vec3(40)}, .voxel_size = 0.25});
//
// Lengths are in world units. These are plain values, safe to copy to any
// thread.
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
  double voxel_size = 0;  // Zero selects the bake's default.

  bool operator==(const Volume&) const = default;
};

// The gap is the space that no volume covers. It can be free or blocked. The
// values are stored in .airmap files.
enum class Gap : uint8_t { kFree = 1, kBlocked = 2 };

// Volumes may touch and overlap. With none, a map has one voxel size and no
// gap.
struct VolumePlan {
  // The index of the volume that owns a point: the finest one that contains it,
  // or the first of several equally fine ones. Empty for a point in the gap.
  std::optional<size_t> OwnerOf(const Vec3& point) const;

  // Disjoint boxes that make up the space that a volume owns, or the gap within
  // `bounds`. Both leave out slivers that are thinner than `least`.
  std::vector<Aabb> OwnedBy(size_t volume, double least) const;
  std::vector<Aabb> GapWithin(const Aabb& bounds, double least) const;

  // The volumes that touch `box`, in order, or all of them if it is absent. An
  // invalid box fails with INVALID_ARGUMENT.
  absl::StatusOr<std::vector<Volume>> VolumesIn(
      const std::optional<Aabb>& box) const;

  bool operator==(const VolumePlan&) const = default;

  std::vector<Volume> volumes;
  Gap gap = Gap::kFree;

  // The voxel size in a free gap, where geometry and obstacles still block.
  // Zero selects the bake's default.
  double gap_voxel_size = 0;
};

}  // namespace airlane
