// The nodes of an octree. They are immutable, so trees share them freely.
//
// A tree is canonical: its form depends only on which voxels of its extent are
// free. A cube with none of them free is a null pointer, one with all of them
// free is an open node, and any other is a branch or, where
// Grid::IsChunk() says so, a chunk node.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "engine/octree/box_merge.h"
#include "engine/octree/chunk_voxels.h"

namespace airlane {

// Numbers the boxes of a baked layer in Morton order.
using BoxId = uint32_t;

// Stands for the id of any box that was made around an obstacle.
inline constexpr BoxId kRebuiltBox = std::numeric_limits<BoxId>::max();

// Is set in that id. A view may put a baked box's id in the bits below it.
inline constexpr BoxId kRebuiltFlag = BoxId{1} << 31;

// The top three bits in the id of a slab of walkable ground, which a search
// takes as a box too. The rest are its index in its tile.
inline constexpr BoxId kSlabFlags = BoxId{6} << 29;

// The ids of all boxes under a baked node.
struct BoxRange {
  BoxId begin = kRebuiltBox;
  BoxId end = kRebuiltBox;
};

// The contents of a chunk. Voxels outside the tree's extent count as blocked.
struct Chunk {
  explicit Chunk(const ChunkVoxels& voxels)
      : boxes(MergeFreeVoxels(voxels)), blocked(voxels) {}

  std::vector<LocalBox> boxes;
  ChunkVoxels blocked;
};
using ChunkPtr = std::shared_ptr<const Chunk>;

struct Node;
using NodePtr = std::shared_ptr<const Node>;
using Children = std::array<NodePtr, 8>;

struct Node {
  enum class Kind : uint8_t { kOpen, kChunk, kBranch };

  bool is_open() const { return kind == Kind::kOpen; }
  bool is_branch() const { return kind == Kind::kBranch; }
  bool is_baked() const { return boxes.begin != kRebuiltBox; }

  const ChunkPtr& chunk() const;     // Of a chunk node only.
  const Children& children() const;  // Of a branch only.

  Kind kind;
  BoxRange boxes;

  // Cuts the cube into 4×4×4 parts, and has bit x + 4y + 16z for each that
  // holds a blocked voxel. A chunk's parts are its leaves.
  uint64_t blocked_parts = 0;
};

struct ChunkNode : Node {
  ChunkPtr contents;
};

struct BranchNode : Node {
  Children below;
};

inline const ChunkPtr& Node::chunk() const {
  return static_cast<const ChunkNode*>(this)->contents;
}

inline const Children& Node::children() const {
  return static_cast<const BranchNode*>(this)->below;
}

NodePtr MakeOpenNode(BoxRange boxes = {});
NodePtr MakeChunkNode(ChunkPtr chunk, BoxRange boxes = {});
NodePtr MakeBranchNode(Children children, BoxRange boxes = {});

// Whether the children of `cube` leave nothing of `extent` blocked.
inline bool AllOpen(const Children& children, const Cube& cube,
                    const VoxelBox& extent) {
  for (unsigned i = 0; i < 8; ++i) {
    const bool open = children[i] != nullptr && children[i]->is_open();
    if (!open && cube.Child(i).voxels().Overlaps(extent)) return false;
  }
  return true;
}

inline bool AllBlocked(const Children& children) {
  return std::all_of(children.begin(), children.end(),
                     [](const NodePtr& child) { return child == nullptr; });
}

}  // namespace airlane
