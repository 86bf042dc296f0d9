#pragma once

#include <array>
#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "engine/base/lanes.h"
#include "engine/octree/voxel.h"

namespace airlane {

// The last segments that were added, as exact as it takes to rank them by
// distance. They are numbered from 0, in order.
class RecentSegments {
 public:
  static constexpr size_t kKept = 192;
  static constexpr size_t kNearest = kLanes;
  using Numbers = absl::InlinedVector<uint32_t, kNearest>;

  void Add(const GridPoint& from, const GridPoint& to);

  // The nearest first. The last two may pass over some that are nearer.
  Numbers NearestTo(const GridPoint& point) const;

 private:
  static constexpr float kFar = 1e15F;  // Where an unused lane's segment lies.

  struct Four {
    Lanes SquaredDistanceTo(const glm::vec3& point) const;

    std::array<Lanes, 3> from{Splat(kFar)};  // Relative to `origin_`.
    std::array<Lanes, 3> along{};
    Lanes per_length_squared{};
  };

  GridPoint origin_{0};
  uint32_t count_ = 0;
  std::array<Four, kKept / kLanes> ring_;
};

}  // namespace airlane
