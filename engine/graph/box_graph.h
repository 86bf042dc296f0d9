#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/octree/octree.h"

namespace airlane {

// The boxes of a baked octree and their neighbours, in flat arrays. A portal
// is not stored: it is the rectangle that two neighbours share. Immutable.
class BoxGraph {
 public:
  BoxGraph(const Octree& tree, int threads);

  BoxId size() const { return static_cast<BoxId>(records_.size() - 1); }
  const Box& box(BoxId id) const { return records_[id].box; }

  // The boxes that share part of a face with box `id`.
  std::span<const BoxId> neighbours(BoxId id) const {
    return {neighbours_.data() + records_[id].first_neighbour,
            neighbours_.data() + records_[id + 1].first_neighbour};
  }

  size_t MemoryBytes() const;

 private:
  struct alignas(32) Record {
    Box box;
    uint32_t first_neighbour = 0;
  };

  std::vector<Record> records_;  // The last only ends the neighbours.
  std::vector<BoxId> neighbours_;
};

}  // namespace airlane
