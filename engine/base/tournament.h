// A tournament tree: the priority queue of A* and of the landmarks' wavefront.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "engine/base/invariant.h"

namespace airlane {

// Holds one key in each numbered slot, and knows the smallest. Changing a key
// always takes the same steps, so unlike a heap it has no branches that the
// processor could mispredict.
class Tournament {
 public:
  static constexpr uint64_t kNone = std::numeric_limits<uint64_t>::max();

  // Empties every slot, by setting its key to kNone. Call it before anything
  // else.
  void Reset() {
    width_ = kFirstWidth;
    winners_.assign(2 * width_, kNone);
  }

  uint64_t least() const { return winners_[1]; }

  // Raises or lowers the key of a slot that Add() has filled.
  void Set(size_t slot, uint64_t key) {
    AIRLANE_ASSERT(slot < width_);
    uint64_t* winners = winners_.data();
    for (size_t at = width_ + slot; at > 1; at /= 2) {
      winners[at] = key;
      key = std::min(key, winners[at ^ 1]);
    }
    winners[1] = key;
  }

  // Fills an empty slot, or lowers a slot's key. It is faster than Set(),
  // because no level of the tree depends on the result of the one below.
  void Add(size_t slot, uint64_t key) {
    AIRLANE_ASSERT(width_ > 0);
    while (slot >= width_) Widen();
    uint64_t* winners = winners_.data();
    for (size_t at = width_ + slot; at > 0; at /= 2) {
      winners[at] = std::min(key, winners[at]);
    }
  }

  // Sets each of the first `count` keys to `key_of(slot)`, faster than calling
  // Set() for each. Add() must have filled all those slots.
  template <typename KeyOf>
  void SetFirst(size_t count, KeyOf key_of) {
    AIRLANE_ASSERT(count <= width_);
    for (size_t slot = 0; slot < count; ++slot) {
      winners_[width_ + slot] = key_of(slot);
    }
    for (size_t level = width_ / 2; level > 0; level /= 2) {
      count = (count + 1) / 2;
      for (size_t at = level; at < level + count; ++at) {
        winners_[at] = std::min(winners_[2 * at], winners_[2 * at + 1]);
      }
    }
  }

 private:
  static constexpr size_t kFirstWidth = 256;

  // Doubles the number of slots. Each level of the tree moves down, and becomes
  // the left half of the level below.
  [[gnu::noinline]] void Widen() {
    winners_.resize(4 * width_, kNone);
    for (size_t level = width_; level > 0; level /= 2) {
      uint64_t* first = winners_.data() + level;
      std::copy_n(first, level, first + level);
      std::fill_n(first + 2 * level, level, kNone);
    }
    width_ *= 2;
  }

  // A binary tree: entry i is the smaller of entries 2i and 2i + 1. Its leaves
  // are the slots' keys, and start at index `width_`.
  std::vector<uint64_t> winners_;
  size_t width_ = 0;
};

}  // namespace airlane
