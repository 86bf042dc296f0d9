#include "engine/octree/node.h"

#include <utility>

namespace airlane {
namespace {

constexpr uint64_t kTwoCubed = ChunkVoxels::kTwoCubed;

// The first bit of eighth `i` of a 2×2×2 cube within a 4×4×4 one.
constexpr unsigned CornerOf(unsigned i) {
  return (i & 1) | (i & 2) << 1 | (i & 4) << 2;
}

// The node's blocked parts at half the resolution, in the bits of kTwoCubed.
uint64_t BlockedEighths(const Node* node) {
  if (node == nullptr) return kTwoCubed;
  uint64_t any = node->blocked_parts;
  for (const int step : {1, 4, 16}) any |= any >> step;
  uint64_t eighths = 0;
  for (unsigned i = 0; i < 8; ++i) {
    eighths |= (any >> 2 * CornerOf(i) & 1) << CornerOf(i);
  }
  return eighths;
}

}  // namespace

NodePtr MakeOpenNode(BoxRange boxes) {
  return std::make_shared<Node>(Node{Node::Kind::kOpen, boxes});
}

NodePtr MakeChunkNode(ChunkPtr chunk, BoxRange boxes) {
  uint64_t parts = 0;
  ForEachVoxel(Cube().voxels(), ChunkVoxels::kLeafSide, [&](const Voxel& v) {
    const bool any = chunk->blocked.leaves[ChunkVoxels::LeafOf(v)] != 0;
    parts |= any ? ChunkVoxels::BitOf(v / ChunkVoxels::kLeafSide) : 0;
  });
  return std::make_shared<ChunkNode>(
      ChunkNode{{Node::Kind::kChunk, boxes, parts}, std::move(chunk)});
}

NodePtr MakeBranchNode(Children children, BoxRange boxes) {
  uint64_t parts = 0;
  for (unsigned i = 0; i < 8; ++i) {
    parts |= BlockedEighths(children[i].get()) << 2 * CornerOf(i);
  }
  return std::make_shared<BranchNode>(
      BranchNode{{Node::Kind::kBranch, boxes, parts}, std::move(children)});
}

}  // namespace airlane
