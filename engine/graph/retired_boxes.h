#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/functional/function_ref.h"
#include "engine/octree/node.h"

namespace airlane {

// The baked boxes that obstacles have replaced in one view. Copies share their
// pages, so a copy is cheap and changing it leaves the original alone.
class RetiredBoxes {
 public:
  bool Contains(BoxId id) const {
    const size_t page = id / kPageSize;
    return page < pages_.size() && pages_[page] != nullptr &&
           ((*pages_[page])[id % kPageSize / 64] >> id % 64 & 1) != 0;
  }

  void Assign(const BoxRange& range, bool retired);
  void ForEach(absl::FunctionRef<void(BoxId)> visit) const;

 private:
  static constexpr BoxId kPageSize = 8192;
  using Page = std::array<uint64_t, kPageSize / 64>;

  std::vector<std::shared_ptr<const Page>> pages_;  // Null where all clear.
};

}  // namespace airlane
