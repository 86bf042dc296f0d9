// The graph that A* searches: boxes of free space, and which of them touch.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/base/prefetch.h"
#include "engine/octree/octree.h"

namespace airlane {

// A box's size class, by volume. Slanted and curved surfaces are lined with
// boxes of the two smaller classes. Most portals lead into those boxes, but
// routes seldom need them.
enum class Bulk : uint8_t { kSpeck, kSmall, kLarge };

// The minimum volumes of Bulk::kSmall and Bulk::kLarge, in voxels.
inline constexpr float kSmallVolume = 8;
inline constexpr float kLargeVolume = 216;

inline Bulk BulkOf(const VoxelBox& box) {
  const double volume = box.volume();
  if (volume < kSmallVolume) return Bulk::kSpeck;
  return volume < kLargeVolume ? Bulk::kSmall : Bulk::kLarge;
}

// An edge of the graph. It packs a neighbour's id with its size class, so a
// search can skip small neighbours without loading their boxes.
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
  // Any of the threads may poll `interrupt`. If that returns true, the graph
  // is left incomplete.
  BoxGraph(const Octree& tree, int threads, Interrupt interrupt);

  BoxId size() const { return static_cast<BoxId>(records_.size() - 1); }
  const Box& box(BoxId id) const { return records_[id].box; }

  // The boxes that share part of a face with box `id`, sorted by size class
  // with the largest first.
  std::span<const Link> neighbours(BoxId id) const {
    return {neighbours_.data() + records_[id].first_neighbour,
            neighbours_.data() + records_[id + 1].first_neighbour};
  }

  // Starts to load the box's list of neighbours, up to the first sixteen.
  [[gnu::always_inline]] void PrefetchNeighbours(BoxId id) const {
    const size_t first = records_[id].first_neighbour;
    PrefetchMemory(&records_[id + 1]);
    PrefetchMemory(neighbours_.data() + first);
    PrefetchMemory(neighbours_.data() +
                   std::min(first + 15, neighbours_.size()));
  }

  size_t MemoryBytes() const;

 private:
  struct alignas(32) Record {
    Box box;
    uint32_t first_neighbour = 0;
  };

  // One for each box, then a sentinel that ends the last box's neighbours.
  std::vector<Record> records_;
  std::vector<Link> neighbours_;
};

}  // namespace airlane
