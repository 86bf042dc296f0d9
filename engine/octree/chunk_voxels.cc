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

bool ChunkVoxels::full() const {
  return std::all_of(leaves.begin(), leaves.end(),
                     [](uint64_t leaf) { return leaf == kFullLeaf; });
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
