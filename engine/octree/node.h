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
#include <optional>
#include <vector>

#include "engine/base/invariant.h"
#include "engine/octree/box_merge.h"
#include "engine/octree/chunk_voxels.h"
#include "engine/octree/node_regions.h"

namespace airlane {

// Numbers the boxes of a baked layer in Morton order.
using BoxId = uint32_t;

// The id of a box that an update made, if no baked box is known to contain it.
inline constexpr BoxId kRebuiltBox = std::numeric_limits<BoxId>::max();

// Set in the id of every box that an update made. The lower bits are the id of
// the baked box at its centre, whose landmark distances it borrows.
inline constexpr BoxId kRebuiltFlag = BoxId{1} << 31;

// The top three bits in the id of a slab of walkable ground, which searches
// also treat as a box. The other bits are the slab's index in its tile.
inline constexpr BoxId kSlabFlags = BoxId{6} << 29;

// The ids of all boxes under a baked node. For a rebuilt open node, `begin` is
// the id of its one box.
struct BoxRange {
  BoxId begin = kRebuiltBox;
  BoxId end = kRebuiltBox;
};

// The contents of a chunk. Voxels outside the tree's extent count as blocked.
struct Chunk {
  explicit Chunk(const ChunkVoxels& voxels)
      : boxes(MergeFreeVoxels(voxels)), blocked(voxels) {}

  // The index in `boxes` of the box that contains `cell`, unless it is blocked.
  std::optional<size_t> BoxIndexAt(const Voxel& cell) const {
    const LocalBox wanted({cell, cell + 1});
    for (size_t i = 0; i < boxes.size(); ++i) {
      if (boxes[i].Overlaps(wanted)) return i;
    }
    return std::nullopt;
  }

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
  bool is_baked() const { return boxes.begin < kRebuiltFlag; }

  const ChunkPtr& chunk() const;      // Chunk nodes only.
  const Children& children() const;   // Branches only.
  BoxId IdOfBox(size_t index) const;  // Chunk nodes only.

  Kind kind;
  BoxRange boxes;

  // Divides the cube into 4×4×4 parts. Bit x + 4y + 16z is set if that part
  // contains a blocked voxel. A chunk's parts are its leaves.
  uint64_t blocked_parts = 0;

  // Computed on demand by RegionTree, except for open nodes, which need none.
  // Regions hold absolute voxel coordinates, so a chunk node or a branch must
  // have the same position in every tree that shares it.
  Published<NodeRegions> regions{};
};

struct ChunkNode : Node {
  ChunkPtr contents;
  std::vector<BoxId> rebuilt_ids{};  // Box ids, if it is not baked.
};

struct BranchNode : Node {
  Children below;
};

inline const ChunkPtr& Node::chunk() const {
  AIRLANE_ASSERT(kind == Kind::kChunk);
  return static_cast<const ChunkNode*>(this)->contents;
}

inline BoxId Node::IdOfBox(size_t index) const {
  if (is_baked()) return boxes.begin + static_cast<BoxId>(index);
  const auto& ids = static_cast<const ChunkNode*>(this)->rebuilt_ids;
  return ids.empty() ? boxes.begin : ids[index];
}

inline const Children& Node::children() const {
  AIRLANE_ASSERT(is_branch());
  return static_cast<const BranchNode*>(this)->below;
}

NodePtr MakeOpenNode(BoxRange boxes = {});
NodePtr MakeChunkNode(ChunkPtr chunk, BoxRange boxes = {});

// Makes the chunk node that replaces `baked`, a chunk node or an open node.
NodePtr MakeRebuiltChunkNode(ChunkPtr chunk, const Node& baked);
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
  return std::ranges::all_of(
      children, [](const NodePtr& child) { return child == nullptr; });
}

}  // namespace airlane
