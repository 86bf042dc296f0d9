// A sparse voxel octree of where the centre of an agent may be.
#pragma once

#include <bit>
#include <optional>
#include <utility>

#include "absl/functional/function_ref.h"
#include "engine/base/interrupt.h"
#include "engine/base/limits.h"
#include "engine/octree/band.h"
#include "engine/octree/subtree.h"
#include "engine/octree/voxel.h"

namespace airlane {

// A convex block of free space: an open node, or a merged part of a chunk.
// The boxes of a tree are disjoint, so the low corner identifies one.
struct Box {
  VoxelBox voxels;
  BoxId id = kRebuiltBox;

  bool is_baked() const { return id < kRebuiltFlag; }
  bool is_slab() const { return id >> 29 == kSlabFlags >> 29; }
  uint32_t slab_index() const { return id ^ kSlabFlags; }

  // A unique key: the low corner in 63 bits, and a top bit that tells a slab
  // from an air box with the same corner.
  uint64_t key() const {
    const glm::vec<3, uint64_t> corner(voxels.lo);
    return corner.x | corner.y << limits::kAxisBits |
           corner.z << (2 * limits::kAxisBits) |
           (is_slab() ? uint64_t{1} << 63 : 0);
  }
};

// A cheap handle on immutable nodes; any thread may query it. Everything
// outside the extent is blocked, without being stored.
class Octree {
 public:
  class Cursor;

  Octree(NodePtr root, const Cube& cube, const VoxelBox& extent)
      : root_(std::move(root)), cube_(cube), extent_(extent) {}

  const NodePtr& root() const { return root_; }
  const Cube& cube() const { return cube_; }
  Subtree top() const { return {root_.get(), cube_}; }
  const VoxelBox& extent() const { return extent_; }

  // Nothing if the voxel is blocked.
  std::optional<Box> BoxAt(const Voxel& voxel) const;

  bool AnyFreeIn(const VoxelBox& range) const;

  // Visits the boxes that overlap `range`, in Morton order.
  template <typename Visit>
  void ForEachBoxIn(const VoxelBox& range, Visit visit) const {
    VisitBoxes(root_.get(), cube_, range.Clipped(extent_), visit);
  }

  // Visits the free leaves that overlap `range`: the largest cubes of the
  // octree's subdivision that are wholly free, clipped to the extent.
  void ForEachLeafIn(const VoxelBox& range,
                     absl::FunctionRef<void(const VoxelBox&)> visit) const;

  // Returns the box nearest to `point` that `accept` returns true for.
  // Distances are measured to Band::NearestIn(). Boxes beyond `reach` or
  // outside the band are skipped. Returns nothing once `interrupt` fires.
  std::optional<Box> NearestBox(const GridPoint& point, double reach,
                                absl::FunctionRef<bool(const Box&)> accept,
                                Interrupt interrupt = NeverInterrupt,
                                const Band& band = {}) const;

  // Visits every cube that reaches into the extent, parents first, with its
  // node or with null where it is blocked.
  void ForEachNode(
      absl::FunctionRef<void(const Node*, const Cube&)> visit) const;

  struct Size {
    size_t nodes = 0;
    size_t bytes = 0;
  };
  Size Measure() const;  // Slow: it visits every node.

  // The box at `index` in a chunk node. Only a coarse chunk's cells can
  // straddle the edge of the extent, so only its boxes need clipping.
  Box BoxOf(const Node& chunk, const Cube& cube, size_t index) const {
    const VoxelBox cells = chunk.chunk()->boxes[index].voxels();
    return {cube.coarseness() == 0 ? cells.Moved(cube.origin)
                                   : cube.VoxelsOf(cells).Clipped(extent_),
            chunk.IdOfBox(index)};
  }

 private:
  // A bit for each child of `cube` that overlaps `range`, given that `cube`
  // does.
  static unsigned ChildrenIn(const Cube& cube, const VoxelBox& range) {
    const Voxel middle = cube.origin + cube.side() / 2;
    const auto halves = [&](int axis, unsigned low) {
      return (range.lo[axis] < middle[axis] ? low : 0U) |
             (range.hi[axis] > middle[axis] ? low ^ 0xffU : 0U);
    };
    return halves(0, 0x55) & halves(1, 0x33) & halves(2, 0x0f);
  }

  static bool AnyFreeIn(const Node* node, const Cube& cube,
                        const VoxelBox& range);

  template <typename Visit>
  void VisitBoxes(const Node* node, const Cube& cube, const VoxelBox& range,
                  Visit& visit) const {
    if (node == nullptr || range.empty()) return;
    if (node->is_branch()) {
      for (unsigned left = ChildrenIn(cube, range); left != 0;
           left &= left - 1) {
        const auto i = static_cast<unsigned>(std::countr_zero(left));
        VisitBoxes(node->children()[i].get(), cube.Child(i), range, visit);
      }
    } else if (node->is_open()) {
      visit(Box{cube.voxels().Clipped(extent_), node->boxes.begin});
    } else {
      const LocalBox wanted(cube.CellsOver(range.Clipped(cube.voxels())));
      const std::vector<LocalBox>& boxes = node->chunk()->boxes;
      for (size_t i = 0; i < boxes.size(); ++i) {
        if (boxes[i].Overlaps(wanted)) visit(BoxOf(*node, cube, i));
      }
    }
  }

  NodePtr root_;
  Cube cube_;
  VoxelBox extent_;
};

// Speeds up a series of lookups of nearby voxels. Each lookup descends from the
// lowest node that also contained the previous voxel. The tree must outlive the
// cursor.
class Octree::Cursor {
 public:
  explicit Cursor(const Octree& tree) : tree_(tree), level_(tree.cube_.level) {
    path_[static_cast<size_t>(level_)] = tree.root_.get();
  }

  // The voxel must be within the extent.
  std::optional<Box> BoxAt(const Voxel& voxel) {
    const Voxel moved = voxel ^ std::exchange(last_, voxel);
    int level = std::max(
        level_, static_cast<int>(std::bit_width(
                    static_cast<unsigned>(moved.x | moved.y | moved.z))));
    const Node* node = path_[static_cast<size_t>(level)];
    while (node != nullptr && node->is_branch()) {
      node = node->children()[ChildAt(voxel, --level)].get();
      path_[static_cast<size_t>(level)] = node;
    }
    level_ = level;
    if (node == nullptr) return std::nullopt;

    const Cube cube{voxel >> level << level, level};
    if (node->is_open()) {
      return Box{cube.voxels().Clipped(tree_.extent_), node->boxes.begin};
    }
    const Voxel local = (voxel - cube.origin) >> cube.coarseness();
    const std::optional<size_t> index = node->chunk()->BoxIndexAt(local);
    if (!index) return std::nullopt;
    return tree_.BoxOf(*node, cube, *index);
  }

 private:
  const Octree& tree_;
  std::array<const Node*, limits::kAxisBits + 1> path_;  // By level.
  int level_;  // The level of the lowest node in path_.
  Voxel last_{0};
};

}  // namespace airlane
