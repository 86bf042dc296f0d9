// The bitmap of a chunk's voxels.
#pragma once

#include <array>
#include <cstdint>

#include "engine/octree/voxel.h"

namespace airlane {

enum class Fill : uint8_t { kNone, kSome, kAll };

// One bit for each of a chunk's 16³ voxels, as 64 leaves in Morton order. A
// leaf holds 4×4×4 voxels, with voxel (x, y, z) in bit x + 4y + 16z.
// Coordinates are relative to the chunk, and count its cells, which are larger
// than the grid's voxels in a coarse volume.
struct ChunkVoxels {
  static constexpr int kLeafSide = 4;
  static constexpr uint64_t kFullLeaf = ~uint64_t{0};

  // The bits of the 2×2×2 voxels at the low corner of a leaf.
  static constexpr uint64_t kLowOctant = 0x330033;

  // rows[z][y] has voxel (x, y, z) in bit x.
  using Rows = std::array<std::array<uint16_t, kChunkSide>, kChunkSide>;

  // The cells of `chunk` that lie wholly outside `extent`. The chunk must
  // overlap the extent.
  static ChunkVoxels Outside(const Cube& chunk, const VoxelBox& extent);

  static size_t LeafOf(const Voxel& v) {
    return static_cast<size_t>((v.x >> 2 & 1) | (v.y >> 1 & 2) | (v.z & 4) |
                               (v.x & 8) | (v.y & 8) << 1 | (v.z & 8) << 2);
  }
  static uint64_t BitOf(const Voxel& v) {
    return uint64_t{1} << ((v.x & 3) | (v.y & 3) << 2 | (v.z & 3) << 4);
  }

  bool Test(const Voxel& v) const {
    return (leaves[LeafOf(v)] & BitOf(v)) != 0;
  }
  void Set(const Voxel& v) { leaves[LeafOf(v)] |= BitOf(v); }
  bool full() const;

  // Whether none, some or all bits are set in an aligned cube that is smaller
  // than the chunk.
  Fill FillOf(const Cube& cube) const {
    const size_t first = LeafOf(cube.origin);
    const uint64_t mask = cube.level >= 2   ? kFullLeaf
                          : cube.level == 1 ? BitOf(cube.origin) * kLowOctant
                                            : BitOf(cube.origin);
    uint64_t any = leaves[first] & mask;
    uint64_t all = any;
    for (size_t i = 1; cube.level == 3 && i < 8; ++i) {
      any |= leaves[first + i];
      all &= leaves[first + i];
    }
    if (any == 0) return Fill::kNone;
    return all == mask ? Fill::kAll : Fill::kSome;
  }

  // Returns a bit for each child of an aligned cube that has any voxel equal to
  // `value`.
  unsigned OctantsWith(bool value, const Cube& cube) const;

  Rows ToRows() const;

  ChunkVoxels operator~() const;
  ChunkVoxels& operator|=(const ChunkVoxels& other);
  bool operator==(const ChunkVoxels&) const = default;

  std::array<uint64_t, 64> leaves{};
};

// Calls `visit` for every `step`th voxel of `box` on each axis.
template <typename Visit>
void ForEachVoxel(const VoxelBox& box, int step, Visit visit) {
  for (int z = box.lo.z; z < box.hi.z; z += step) {
    for (int y = box.lo.y; y < box.hi.y; y += step) {
      for (int x = box.lo.x; x < box.hi.x; x += step) visit(Voxel(x, y, z));
    }
  }
}

}  // namespace airlane
