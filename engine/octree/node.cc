#include "engine/octree/node.h"

#include <utility>

namespace airlane {
namespace {

constexpr uint64_t kLowOctant = ChunkVoxels::kLowOctant;

// The bit of voxel `i` of the 2×2×2 cube at the low corner of a 4×4×4 mask.
constexpr unsigned CornerOf(unsigned i) {
  return (i & 1) | (i & 2) << 1 | (i & 4) << 2;
}

// The node's blocked parts at half the resolution, in the bits of kLowOctant.
uint64_t BlockedOctants(const Node* node) {
  if (node == nullptr) return kLowOctant;
  uint64_t any = node->blocked_parts;
  for (const int step : {1, 4, 16}) any |= any >> step;
  uint64_t octants = 0;
  for (unsigned i = 0; i < 8; ++i) {
    octants |= (any >> 2 * CornerOf(i) & 1) << CornerOf(i);
  }
  return octants;
}

uint64_t BlockedLeaves(const Chunk& chunk) {
  uint64_t parts = 0;
  ForEachVoxel(Cube().voxels(), ChunkVoxels::kLeafSide, [&](const Voxel& v) {
    const bool any = chunk.blocked.leaves[ChunkVoxels::LeafOf(v)] != 0;
    parts |= any ? ChunkVoxels::BitOf(v / ChunkVoxels::kLeafSide) : 0;
  });
  return parts;
}

BoxId RebuiltIdAt(const Voxel& cell, const Node& baked_chunk) {
  const std::optional<size_t> box = baked_chunk.chunk()->BoxIndexAt(cell);
  return box ? baked_chunk.IdOfBox(*box) | kRebuiltFlag : kRebuiltBox;
}

}  // namespace

NodePtr MakeOpenNode(BoxRange boxes) {
  return std::make_shared<Node>(Node{Node::Kind::kOpen, boxes});
}

NodePtr MakeChunkNode(ChunkPtr chunk, BoxRange boxes) {
  const uint64_t parts = BlockedLeaves(*chunk);
  return std::make_shared<ChunkNode>(
      ChunkNode{{Node::Kind::kChunk, boxes, parts}, std::move(chunk)});
}

NodePtr MakeRebuiltChunkNode(ChunkPtr chunk, const Node& baked) {
  std::vector<BoxId> ids(baked.is_open() ? 0 : chunk->boxes.size());
  for (size_t i = 0; i < ids.size(); ++i) {
    ids[i] = RebuiltIdAt(Voxel(chunk->boxes[i].voxels().center()), baked);
  }
  const uint64_t parts = BlockedLeaves(*chunk);
  return std::make_shared<ChunkNode>(
      ChunkNode{{Node::Kind::kChunk, {baked.boxes.begin | kRebuiltFlag}, parts},
                std::move(chunk),
                std::move(ids)});
}

NodePtr MakeBranchNode(Children children, BoxRange boxes) {
  uint64_t parts = 0;
  for (unsigned i = 0; i < 8; ++i) {
    parts |= BlockedOctants(children[i].get()) << 2 * CornerOf(i);
  }
  return std::make_shared<BranchNode>(
      BranchNode{{Node::Kind::kBranch, boxes, parts}, std::move(children)});
}

}  // namespace airlane
