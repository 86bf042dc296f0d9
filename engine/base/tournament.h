#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

namespace airlane {

// Keeps the least of a row of keys. Changing one always takes the same steps,
// so unlike a heap it gives the processor no branch to guess.
class Tournament {
 public:
  static constexpr uint64_t kNone = std::numeric_limits<uint64_t>::max();

  // Makes every key kNone. Call it before anything else.
  void Reset() {
    width_ = kFirstWidth;
    winners_.assign(2 * width_, kNone);
  }

  uint64_t least() const { return winners_[1]; }

  // Changes a key that has been added.
  void Set(size_t slot, uint64_t key) {
    uint64_t* winners = winners_.data();
    for (size_t at = width_ + slot; at > 1; at /= 2) {
      winners[at] = key;
      key = std::min(key, winners[at ^ 1]);
    }
    winners[1] = key;
  }

  // Fills a slot that is still kNone, or lowers its key. No round waits for the
  // last.
  void Add(size_t slot, uint64_t key) {
    while (slot >= width_) Widen();
    uint64_t* winners = winners_.data();
    for (size_t at = width_ + slot; at > 0; at /= 2) {
      winners[at] = std::min(key, winners[at]);
    }
  }

  // Sets each of the first `count` keys to `key_of(slot)`, for less than Set()
  // would cost. They must all have been added.
  template <typename KeyOf>
  void SetFirst(size_t count, KeyOf key_of) {
    for (size_t slot = 0; slot < count; ++slot) {
      winners_[width_ + slot] = key_of(slot);
    }
    for (size_t round = width_ / 2; round > 0; round /= 2) {
      count = (count + 1) / 2;
      for (size_t at = round; at < round + count; ++at) {
        winners_[at] = std::min(winners_[2 * at], winners_[2 * at + 1]);
      }
    }
  }

 private:
  static constexpr size_t kFirstWidth = 256;

  // Each round moves down, to be the left half of the one below.
  [[gnu::noinline]] void Widen() {
    winners_.resize(4 * width_, kNone);
    for (size_t round = width_; round > 0; round /= 2) {
      uint64_t* first = winners_.data() + round;
      std::copy_n(first, round, first + round);
      std::fill_n(first + 2 * round, round, kNone);
    }
    width_ *= 2;
  }

  // Entry i is the lesser of 2i and 2i + 1. The keys start at `width_`.
  std::vector<uint64_t> winners_;
  size_t width_ = 0;
};

}  // namespace airlane
