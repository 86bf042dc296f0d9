#include "engine/graph/retired_boxes.h"

#include <algorithm>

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
      page[id % kPageSize] = retired;
    }
    pages_[index] = page.none() ? nullptr : std::make_shared<const Page>(page);
  }
}

}  // namespace airlane
