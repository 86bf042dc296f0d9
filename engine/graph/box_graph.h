#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/octree/octree.h"

namespace airlane {

// A box's volume, roughly. Slanted and curved surfaces are lined with the two
// lesser kinds, which make up most portals but seldom lead anywhere.
enum class Bulk : uint8_t { kSpeck, kSmall, kLarge };

inline constexpr float kSmallVolume = 8;  // The least of each, in voxels.
inline constexpr float kLargeVolume = 216;

inline Bulk BulkOf(const VoxelBox& box) {
  const double volume = box.volume();
  if (volume < kSmallVolume) return Bulk::kSpeck;
  return volume < kLargeVolume ? Bulk::kSmall : Bulk::kLarge;
}

// Names a neighbour, and tells its bulk without a visit to its record.
class Link {
 public:
  explicit Link(const Box& box)
      : bits_(box.id << 2 | static_cast<uint32_t>(BulkOf(box.voxels))) {}

  BoxId id() const { return bits_ >> 2; }
  Bulk bulk() const { return static_cast<Bulk>(bits_ & 3); }

 private:
  uint32_t bits_;
};

// The boxes of a baked octree and their neighbours, in flat arrays. A portal is
// not stored: it is the rectangle that two neighbours share. Immutable.
class BoxGraph {
 public:
  // Any of the threads may poll `interrupt`. Once it fires, portals are
  // missing.
  BoxGraph(const Octree& tree, int threads, Interrupt interrupt);

  BoxId size() const { return static_cast<BoxId>(records_.size() - 1); }
  const Box& box(BoxId id) const { return records_[id].box; }

  // The boxes that share part of a face with box `id`, the bulkiest first.
  std::span<const Link> neighbours(BoxId id) const {
    return {neighbours_.data() + records_[id].first_neighbour,
            neighbours_.data() + records_[id + 1].first_neighbour};
  }

  // Starts to load what neighbours() reads, or the first sixteen of them.
  [[gnu::always_inline]] void PrefetchNeighbours(BoxId id) const {
    const size_t first = records_[id].first_neighbour;
    __builtin_prefetch(&records_[id + 1]);
    __builtin_prefetch(neighbours_.data() + first);
    __builtin_prefetch(neighbours_.data() +
                       std::min(first + 15, neighbours_.size()));
  }

  size_t MemoryBytes() const;

 private:
  struct alignas(32) Record {
    Box box;
    uint32_t first_neighbour = 0;
  };

  std::vector<Record> records_;  // The last only ends the neighbours.
  std::vector<Link> neighbours_;
};

}  // namespace airlane
