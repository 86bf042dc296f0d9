// The nearest-neighbour query of local avoidance.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/base/invariant.h"
#include "engine/base/limits.h"
#include "engine/geometry/vec.h"

namespace airlane {

// Collects one agent's neighbours, as a seeker for BoundsIndex::Descend(): the
// `wanted` nearest within the `far` range, and all of those within the `near`
// range. Distances run from the agent's centre to the neighbour's surface.
class Neighbourhood {
 public:
  void Reset(const Vec3& center, double near, double far, size_t wanted) {
    AIRLANE_ASSERT(wanted >= 1 && wanted <= nearest_.size());
    center_ = center;
    near_ = near;
    none_ = std::max(near, far);
    wanted_ = wanted;
    std::fill_n(nearest_.begin(), wanted, none_);
    close_.clear();
  }

  // Both return squared distances.
  double Bound(const Aabb& box) const {
    return LengthSquared(glm::clamp(center_, box.lo, box.hi) - center_);
  }
  double score() const { return reach() * reach(); }

  // Nothing farther matters.
  double reach() const { return std::max(near_, nearest_[wanted_ - 1]); }

  // The item's index is packed into the low bits of its distance, so that
  // keeping the nearest sorted needs no branch. Mispredicted branches would
  // otherwise take most of the time.
  void Consider(double distance, size_t item) {
    if (distance < near_) close_.push_back(item);
    auto key = std::bit_cast<double>(
        (std::bit_cast<uint64_t>(std::max(distance, near_ / 1024)) &
         ~kItemBits) |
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

  // Everything within the near range.
  std::span<const size_t> close() const { return close_; }

 private:
  static constexpr uint64_t kItemBits = (1 << 20) - 1;
  static_assert(std::max(limits::kSwarmAgents, limits::kBodiesPerWorld) <=
                kItemBits);

  Vec3 center_{0};
  double near_ = 0;
  double none_ = 0;  // The distance that marks an empty slot of nearest_.
  size_t wanted_ = 1;
  std::array<double, limits::kNeighbours> nearest_{};
  std::vector<size_t> close_;
};

}  // namespace airlane
