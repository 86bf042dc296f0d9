#include "engine/octree/chunk_voxels.h"

#include <algorithm>

namespace airlane {

ChunkVoxels ChunkVoxels::Outside(const Cube& chunk, const VoxelBox& extent) {
  if (extent.Contains(chunk.voxels())) return {};
  const VoxelBox inside = chunk.CellsOver(extent.Clipped(chunk.voxels()));
  ChunkVoxels voxels;
  ForEachVoxel(Cube().voxels(), kLeafSide, [&](const Voxel& corner) {
    const VoxelBox leaf{corner, corner + kLeafSide};
    uint64_t bits = 0;
    if (!inside.Contains(leaf)) {
      bits = kFullLeaf;
      ForEachVoxel(leaf.Clipped(inside), 1,
                   [&](const Voxel& v) { bits ^= BitOf(v); });
    }
    voxels.leaves[LeafOf(corner)] = bits;
  });
  return voxels;
}

unsigned ChunkVoxels::OctantsWith(bool value, const Cube& cube) const {
  // The bit of each voxel of the 2×2×2 cube at a leaf's low corner.
  constexpr std::array<unsigned, 8> kCorners = {0, 1, 4, 5, 16, 17, 20, 21};
  const uint64_t flip = value ? 0 : kFullLeaf;
  const uint64_t* first = &leaves[LeafOf(cube.origin)];
  unsigned octants = 0;
  const auto mark = [&](auto bits_of) {
    for (unsigned i = 0; i < 8; ++i) {
      octants |= (bits_of(i) != 0 ? 1U : 0U) << i;
    }
  };
  if (cube.level == kChunkLevel) {
    mark([&](size_t i) {
      uint64_t any = 0;
      for (size_t j = 0; j < 8; ++j) any |= first[8 * i + j] ^ flip;
      return any;
    });
  } else if (cube.level == 3) {
    mark([&](size_t i) { return first[i] ^ flip; });
  } else if (cube.level == 2) {
    mark([&](size_t i) {
      return (*first ^ flip) & kLowOctant << 2 * kCorners[i];
    });
  } else {
    mark([&](size_t i) {
      return (*first ^ flip) & BitOf(cube.origin) << kCorners[i];
    });
  }
  return octants;
}

bool ChunkVoxels::full() const {
  return std::ranges::count(leaves, kFullLeaf) == std::ssize(leaves);
}

ChunkVoxels::Rows ChunkVoxels::ToRows() const {
  Rows rows{};
  ForEachVoxel(Cube().voxels(), kLeafSide, [&](const Voxel& corner) {
    uint64_t leaf = leaves[LeafOf(corner)];
    const auto y = static_cast<size_t>(corner.y);
    const auto z = static_cast<size_t>(corner.z);
    for (size_t row = 0; leaf != 0; ++row, leaf >>= kLeafSide) {
      rows[z + row / 4][y + row % 4] |=
          static_cast<uint16_t>((leaf & 15) << corner.x);
    }
  });
  return rows;
}

ChunkVoxels ChunkVoxels::operator~() const {
  ChunkVoxels inverse = *this;
  for (uint64_t& leaf : inverse.leaves) leaf = ~leaf;
  return inverse;
}

ChunkVoxels& ChunkVoxels::operator|=(const ChunkVoxels& other) {
  for (size_t i = 0; i < leaves.size(); ++i) leaves[i] |= other.leaves[i];
  return *this;
}

}  // namespace airlane
