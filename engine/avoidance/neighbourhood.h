#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engine/geometry/vec.h"

namespace airlane {

// Gathers what is near one agent, as a seeker for BoundsIndex::Descend(): the
// nearest few within a far range, and everything within a near one. Distances
// are from the agent's centre to the other's surface.
class Neighbourhood {
 public:
  struct Entry {
    double distance;
    size_t item;
  };

  void Reset(const Vec3& center, double near, double far, size_t wanted) {
    center_ = center;
    near_ = near;
    reach_ = std::max(near, far);
    wanted_ = wanted;
    entries_.clear();
  }

  // Both are squared.
  double Bound(const Aabb& box) const {
    return LengthSquared(glm::clamp(center_, box.lo, box.hi) - center_);
  }
  double score() const { return reach_ * reach_; }

  double reach() const { return reach_; }

  void Offer(double distance, size_t item) {
    if (distance >= reach_) return;
    size_t at = entries_.size();
    entries_.emplace_back();
    for (; at > 0 && entries_[at - 1].distance > distance; --at) {
      entries_[at] = entries_[at - 1];
    }
    entries_[at] = {distance, item};
    if (entries_.size() < wanted_) return;
    reach_ = std::max(near_, entries_[wanted_ - 1].distance);
    if (entries_.size() > wanted_ && entries_.back().distance >= near_) {
      entries_.pop_back();
    }
  }

  // The nearest is first.
  std::span<const Entry> entries() const { return entries_; }

 private:
  Vec3 center_{0};
  double near_ = 0;
  double reach_ = 0;
  size_t wanted_ = 0;
  std::vector<Entry> entries_;
};

}  // namespace airlane
