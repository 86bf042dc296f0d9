#include "engine/graph/retired_boxes.h"

#include <algorithm>
#include <bit>

namespace airlane {

void RetiredBoxes::Assign(const BoxRange& range, bool retired) {
  for (BoxId id = range.begin; id < range.end;) {
    if (Contains(id) == retired) {
      ++id;
      continue;
    }
    const BoxId index = id / kPageSize;
    if (pages_.size() <= index) pages_.resize(index + 1);
    Page page = pages_[index] == nullptr ? Page() : *pages_[index];
    for (const BoxId end = std::min(range.end, (index + 1) * kPageSize);
         id < end; ++id) {
      uint64_t& word = page[id % kPageSize / 64];
      const uint64_t bit = uint64_t{1} << id % 64;
      word = retired ? word | bit : word & ~bit;
    }
    const bool clear = std::all_of(page.begin(), page.end(),
                                   [](uint64_t word) { return word == 0; });
    pages_[index] = clear ? nullptr : std::make_shared<const Page>(page);
  }
}

void RetiredBoxes::ForEach(absl::FunctionRef<void(BoxId)> visit) const {
  for (BoxId index = 0; index < pages_.size(); ++index) {
    if (pages_[index] == nullptr) continue;
    for (BoxId first = index * kPageSize; uint64_t word : *pages_[index]) {
      for (; word != 0; word &= word - 1) {
        visit(first + static_cast<BoxId>(std::countr_zero(word)));
      }
      first += 64;
    }
  }
}

}  // namespace airlane
