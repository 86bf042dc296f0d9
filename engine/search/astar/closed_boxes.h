// The closed set of the A*.
#pragma once

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "engine/octree/octree.h"

namespace airlane {

// The boxes that a search has expanded. Each baked box has one bit, so they
// stay in the cache, and emptying the set touches only those that are set.
class ClosedBoxes {
 public:
  void Reset() {
    rebuilt_.clear();
    for (const BoxId id : baked_) bits_[id / 64] = 0;
    baked_.clear();
  }

  // For an id below kRebuiltFlag.
  bool Contains(BoxId id) const {
    return id / 64 < bits_.size() && (bits_[id / 64] >> id % 64 & 1) != 0;
  }
  bool Contains(const Box& box) const {
    return box.is_baked() ? Contains(box.id) : rebuilt_.contains(box.key());
  }

  void Insert(const Box& box) {
    if (box.is_baked()) {
      if (bits_.size() <= box.id / 64) bits_.resize(box.id / 64 + 1);
      bits_[box.id / 64] |= uint64_t{1} << box.id % 64;
      baked_.push_back(box.id);
    } else {
      rebuilt_.insert(box.key());
    }
  }

 private:
  std::vector<uint64_t> bits_;
  std::vector<BoxId> baked_;
  absl::flat_hash_set<uint64_t> rebuilt_;
};

}  // namespace airlane
