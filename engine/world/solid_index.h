#pragma once

#include <mutex>
#include <vector>

#include "engine/geometry/bounds_index.h"
#include "engine/world/name_table.h"

namespace airlane {

// Finds the items of a table by where their `solid` is. The first query builds
// it, so updates pay nothing. Thread-safe.
template <typename Item>
class SolidIndex {
 public:
  // See BoundsIndex::Descend(). Every call must pass a copy of one table. The
  // order of the visits depends on the table's contents alone.
  template <typename Seeker, typename Visit>
  void Descend(const NameTable<Item>& table, const Seeker& seeker,
               Visit visit) const {
    if (table.size() == 0) return;
    std::call_once(built_, [&] {
      items_ = table.SortedByName();
      index_ = BoundsIndex(
          items_.size(), [&](size_t i) { return items_[i]->solid.bounds(); },
          4);
    });
    index_.Descend(seeker, [&](size_t i) { visit(*items_[i]); });
  }

 private:
  mutable std::once_flag built_;
  mutable std::vector<const Item*> items_;
  mutable BoundsIndex index_;
};

}  // namespace airlane
