// A sparse voxel octree of where the centre of an agent may be.
#pragma once

#include <bit>
#include <optional>
#include <utility>

#include "absl/functional/function_ref.h"
#include "engine/base/interrupt.h"
#include "engine/octree/node.h"
#include "engine/octree/voxel.h"

namespace airlane {

// A convex block of free space: an open node, or a merged part of a chunk.
// The boxes of a tree are disjoint, so the low corner identifies one.
struct Box {
  VoxelBox voxels;
  BoxId id = kRebuiltBox;

  bool is_baked() const { return id != kRebuiltBox; }
};

// A cheap handle on immutable nodes; any thread may query it. Everything
// outside the extent is blocked, without being stored.
class Octree {
 public:
  Octree(NodePtr root, const Cube& cube, const VoxelBox& extent)
      : root_(std::move(root)), cube_(cube), extent_(extent) {}

  const NodePtr& root() const { return root_; }
  const Cube& cube() const { return cube_; }
  const VoxelBox& extent() const { return extent_; }

  // Nothing if the voxel is blocked.
  std::optional<Box> BoxAt(const Voxel& voxel) const;

  // Visits the boxes that overlap `range`, in Morton order.
  template <typename Visit>
  void ForEachBoxIn(const VoxelBox& range, Visit visit) const {
    VisitBoxes</*kSkipBaked=*/false>(root_.get(), cube_, range.Clipped(extent_),
                                     visit);
  }

  // The same, without descending into baked subtrees.
  template <typename Visit>
  void ForEachRebuiltBoxIn(const VoxelBox& range, Visit visit) const {
    VisitBoxes</*kSkipBaked=*/true>(root_.get(), cube_, range.Clipped(extent_),
                                    visit);
  }

  // Offers boxes to `accept` until it takes one, nearest to `point` first, as
  // measured to VoxelBox::NearestInside(). Boxes beyond `reach` are left out.
  // It gives up, with nothing, once `interrupt` returns true.
  std::optional<Box> NearestBox(const GridPoint& point, double reach,
                                absl::FunctionRef<bool(const Box&)> accept,
                                Interrupt interrupt = NeverInterrupt) const;

  // Visits every cube that reaches into the extent, parents first, with its
  // node or with null where it is blocked.
  void ForEachNode(
      absl::FunctionRef<void(const Node*, const Cube&)> visit) const;

 private:
  static BoxId IdOf(const Node& node, size_t index) {
    return node.is_baked() ? node.boxes.begin + static_cast<BoxId>(index)
                           : kRebuiltBox;
  }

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

  template <bool kSkipBaked, typename Visit>
  void VisitBoxes(const Node* node, const Cube& cube, const VoxelBox& range,
                  Visit& visit) const {
    if (node == nullptr || range.empty() || (kSkipBaked && node->is_baked())) {
      return;
    }
    if (node->is_branch()) {
      for (unsigned left = ChildrenIn(cube, range); left != 0;
           left &= left - 1) {
        const auto i = static_cast<unsigned>(std::countr_zero(left));
        VisitBoxes<kSkipBaked>(node->children()[i].get(), cube.Child(i), range,
                               visit);
      }
    } else if (node->is_open()) {
      visit(Box{cube.voxels().Clipped(extent_), node->boxes.begin});
    } else {
      const LocalBox wanted(range.Clipped(cube.voxels()).Moved(-cube.origin));
      const std::vector<LocalBox>& boxes = node->chunk()->boxes;
      for (size_t i = 0; i < boxes.size(); ++i) {
        if (boxes[i].Overlaps(wanted)) {
          visit(Box{boxes[i].voxels().Moved(cube.origin), IdOf(*node, i)});
        }
      }
    }
  }

  NodePtr root_;
  Cube cube_;
  VoxelBox extent_;
};

}  // namespace airlane
