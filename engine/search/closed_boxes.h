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
  void Reset(BoxId baked_count) {
    rebuilt_.clear();
    for (const BoxId id : baked_) bits_[id / 64] = 0;
    baked_.clear();
    if (bits_.size() <= baked_count / 64) bits_.resize(baked_count / 64 + 1);
  }

  // `id` is the box's, which spares a baked one from being read.
  bool Contains(const Box& box, BoxId id) const {
    return id < kRebuiltFlag ? (bits_[id / 64] >> id % 64 & 1) != 0
                             : rebuilt_.contains(box.key());
  }

  void Insert(const Box& box) {
    if (box.is_baked()) {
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
