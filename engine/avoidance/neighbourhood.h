// The nearest-neighbour query of local avoidance.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "engine/base/invariant.h"
#include "engine/base/limits.h"
#include "engine/geometry/vec.h"

namespace airlane {

// Collects one agent's neighbours, as a seeker for BoundsIndex::Descend(): the
// `wanted` nearest within a range. Distances run from the agent's centre to the
// neighbour's surface.
class Neighbourhood {
 public:
  void Reset(const Vec3& center, double radius, double range, size_t wanted) {
    AIRLANE_ASSERT(wanted >= 1 && wanted <= nearest_.size());
    center_ = center;
    least_ = radius / 1024;
    none_ = range;
    wanted_ = wanted;
    std::fill_n(nearest_.begin(), wanted, none_);
  }

  // Both return squared distances. Once it has enough neighbours that cover its
  // centre, none can be nearer, which keeps a pile of agents from taking
  // quadratic time.
  double Bound(const Aabb& box) const {
    return LengthSquared(glm::clamp(center_, box.lo, box.hi) - center_);
  }
  double score() const { return reach() > 2 * least_ ? reach() * reach() : 0; }

  // Nothing farther matters.
  double reach() const { return nearest_[wanted_ - 1]; }

  // The item's index is packed into the low bits of its distance, so that
  // keeping the nearest sorted needs no branch. Mispredicted branches would
  // otherwise take most of the time.
  void Consider(double distance, size_t item) {
    auto key = std::bit_cast<double>(
        (std::bit_cast<uint64_t>(std::max(distance, least_)) & ~kItemBits) |
        item);
    for (size_t i = 0; i < wanted_; ++i) {
      const double kept = nearest_[i];
      nearest_[i] = std::min(kept, key);
      key = std::max(kept, key);
    }
  }

  // The nearest is first.
  void ForEachOfNearest(auto visit) const {
    for (size_t i = 0; i < wanted_ && nearest_[i] < none_; ++i) {
      visit(size_t{std::bit_cast<uint64_t>(nearest_[i]) & kItemBits});
    }
  }

 private:
  static constexpr uint64_t kItemBits = (1 << 20) - 1;
  static_assert(limits::kSwarmAgents <= kItemBits);

  Vec3 center_{0};
  double least_ = 0;  // Any smaller distance counts as this.
  double none_ = 0;   // The distance that marks an empty slot of nearest_.
  size_t wanted_ = 1;
  std::array<double, limits::kNeighbours> nearest_{};
};

}  // namespace airlane
