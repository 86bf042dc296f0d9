#pragma once

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "engine/octree/octree.h"

namespace airlane {

// The boxes that a search has expanded. Baked boxes are stamped with the
// search's generation, so emptying the set seldom touches them.
class ClosedBoxes {
 public:
  void Reset(BoxId baked_count) {
    rebuilt_.clear();
    if (++generation_ == 0) {
      stamps_.clear();
      generation_ = 1;
    }
    if (stamps_.size() < baked_count) stamps_.resize(baked_count);
  }

  // `id` is the box's, which spares a baked one from being read.
  bool Contains(const Box& box, BoxId id) const {
    return id < kRebuiltFlag ? stamps_[id] == generation_
                             : rebuilt_.contains(box.key());
  }

  void Insert(const Box& box) {
    if (box.is_baked()) {
      stamps_[box.id] = generation_;
    } else {
      rebuilt_.insert(box.key());
    }
  }

 private:
  std::vector<uint16_t> stamps_;
  uint16_t generation_ = 0;
  absl::flat_hash_set<uint64_t> rebuilt_;
};

}  // namespace airlane
