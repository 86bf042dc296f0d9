// A spatial index over a snapshot's bodies.
#pragma once

#include <mutex>
#include <vector>

#include "engine/geometry/bounds_index.h"
#include "engine/world/obstacle.h"

namespace airlane {

// Most bodies move on every tick, so the index is not updated: the first query
// builds it, and updates pay nothing. Thread-safe.
class BodyIndex {
 public:
  // See BoundsIndex::Descend(). Every call must pass a table with the same
  // contents. The order of the visits depends on those contents alone.
  template <typename Seeker, typename Visit>
  void Descend(const NameTable<Body>& table, const Seeker& seeker,
               Visit visit) const {
    if (table.size() == 0) return;
    std::call_once(built_, [&] {
      bodies_ = table.SortedByName();
      index_ = BoundsIndex(
          bodies_.size(), [&](size_t i) { return bodies_[i]->solid.bounds(); },
          4);
    });
    index_.Descend(seeker, [&](size_t i) { visit(*bodies_[i]); });
  }

 private:
  mutable std::once_flag built_;
  mutable std::vector<const Body*> bodies_;
  mutable BoundsIndex index_;
};

}  // namespace airlane
