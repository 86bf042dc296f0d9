// Union-find over the numbers from 0 up to a count.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace airlane {

class DisjointSets {
 public:
  explicit DisjointSets(size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  // Returns the smallest member of the set that contains `member`.
  uint32_t Find(uint32_t member) {
    while (parents_[member] != member) {
      member = parents_[member] = parents_[parents_[member]];
    }
    return member;
  }
  void Join(uint32_t a, uint32_t b) {
    const auto [least, other] = std::minmax({Find(a), Find(b)});
    parents_[other] = least;
  }

 private:
  std::vector<uint32_t> parents_;
};

}  // namespace airlane
