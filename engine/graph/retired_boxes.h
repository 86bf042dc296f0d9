#pragma once

#include <bitset>
#include <memory>
#include <vector>

#include "engine/octree/node.h"

namespace airlane {

// The baked boxes that obstacles have replaced in one view. Copies share their
// pages, so a copy is cheap and changing it leaves the original alone.
class RetiredBoxes {
 public:
  bool Contains(BoxId id) const {
    const size_t page = id / kPageSize;
    return page < pages_.size() && pages_[page] != nullptr &&
           (*pages_[page])[id % kPageSize];
  }

  void Assign(const BoxRange& range, bool retired);

 private:
  static constexpr BoxId kPageSize = 8192;
  using Page = std::bitset<kPageSize>;

  std::vector<std::shared_ptr<const Page>> pages_;  // Null where all clear.
};

}  // namespace airlane
