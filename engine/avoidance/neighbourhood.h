#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/base/limits.h"
#include "engine/geometry/vec.h"

namespace airlane {

// Gathers what is round one agent, as a seeker for BoundsIndex::Descend(): the
// nearest few within a far range, and everything within a near one. Distances
// are from the agent's centre to the other's surface.
class Neighbourhood {
 public:
  void Reset(const Vec3& center, double near, double far, size_t wanted) {
    center_ = center;
    near_ = near;
    none_ = std::max(near, far);
    wanted_ = wanted;
    std::fill_n(nearest_.begin(), wanted, none_);
    close_.clear();
  }

  // Both are squared.
  double Bound(const Aabb& box) const {
    return LengthSquared(glm::clamp(center_, box.lo, box.hi) - center_);
  }
  double score() const { return reach() * reach(); }

  // Nothing farther matters.
  double reach() const { return std::max(near_, nearest_[wanted_ - 1]); }

  // The item rides in the low bits of its distance, so that keeping the nearest
  // in order takes no branch. Most of the time would go to mispredicted ones.
  void Offer(double distance, size_t item) {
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

  std::span<const size_t> close() const { return close_; }

 private:
  static constexpr uint64_t kItemBits = (1 << 20) - 1;
  static_assert(std::max(limits::kSwarmAgents, limits::kBodiesPerWorld) <=
                kItemBits);

  Vec3 center_{0};
  double near_ = 0;
  double none_ = 0;
  size_t wanted_ = 1;
  std::array<double, limits::kNeighbours> nearest_{};
  std::vector<size_t> close_;
};

}  // namespace airlane
