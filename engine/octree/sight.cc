#include "engine/octree/sight.h"

#include <algorithm>
#include <cmath>

namespace airlane {
namespace {

bool WithinExtent(const Octree& tree, const GridPoint& point,
                  double clearance) {
  return MinComponent(point - GridPoint(tree.extent().lo)) > clearance &&
         MinComponent(GridPoint(tree.extent().hi) - point) > clearance;
}

// The largest box that spans two neighbours and lies within their union.
VoxelBox Bridge(const VoxelBox& a, const VoxelBox& b) {
  VoxelBox bridge = a.Clipped(b);
  for (int axis = 0; axis < 3; ++axis) {
    if (bridge.lo[axis] == bridge.hi[axis]) {
      bridge.lo[axis] = std::min(a.lo[axis], b.lo[axis]);
      bridge.hi[axis] = std::max(a.hi[axis], b.hi[axis]);
      break;
    }
  }
  return bridge;
}

// Walks a segment from box to box. The stretches that lie well inside a box
// are clear by convexity. Each gap between two stretches is proved clear on
// its own, so the walk cannot skip anything, however it finds its boxes.
class Sweep {
 public:
  // Both ends must be within the extent, which keeps coordinates positive.
  Sweep(const Octree& tree, const GridPoint& from, const GridPoint& to,
        double clearance)
      : tree_(tree), from_(from), delta_(to - from), clearance_(clearance) {
    for (int axis = 0; axis < 3; ++axis) {
      // A huge slope stands for none: it puts a plane beyond either end.
      inverse_[axis] =
          std::abs(delta_[axis]) < 1e-100 ? 1e100 : 1 / delta_[axis];
    }
  }

  bool IsClear() const {
    double proved = 0;
    VoxelBox previous;
    Octree::Cursor cursor(tree_);
    for (double t = 0;;) {
      const std::optional<Box> box = cursor.BoxAt(Voxel(At(t)));
      if (!box) return false;
      const Interval core = Within(box->voxels, -clearance_);
      if (!core.empty() && core.leave > proved) {
        const Interval gap{proved, core.enter};
        if (core.enter > proved &&
            !Bridge(previous, box->voxels).Contains(Around(gap)) && Hits(gap)) {
          return false;
        }
        proved = core.leave;
        previous = box->voxels;
      }
      if (proved >= 1) return true;
      t = Within(box->voxels, kRounding).leave;
      if (t >= 1) return !Hits({proved, 1});
    }
  }

 private:
  GridPoint At(double t) const { return from_ + delta_ * t; }

  Interval Within(const VoxelBox& box, double grown_by) const {
    const GridPoint a = (GridPoint(box.lo) - grown_by - from_) * inverse_;
    const GridPoint b = (GridPoint(box.hi) + grown_by - from_) * inverse_;
    return {std::max(0.0, MaxComponent(glm::min(a, b))),
            std::min(1.0, MinComponent(glm::max(a, b)))};
  }

  // The voxels near enough to matter to a part of the segment.
  VoxelBox Around(const Interval& part) const {
    const GridPoint a = At(part.enter);
    const GridPoint b = At(part.leave);
    return {Voxel(glm::min(a, b) - clearance_),
            Voxel(glm::max(a, b) + clearance_) + 1};
  }

  bool Hits(const Interval& part) const {
    return Hits(tree_.root().get(), tree_.cube(), Around(part));
  }

  // Whether the segment comes too near a blocked voxel of `range`.
  bool Hits(const Node* node, const Cube& cube, const VoxelBox& range) const {
    if (!cube.voxels().Overlaps(range) ||
        (node != nullptr && node->is_open())) {
      return false;
    }
    const Interval part = Within(cube.voxels(), clearance_);
    if (part.empty()) return false;
    if (node == nullptr) return true;
    if (node->is_branch()) {
      for (unsigned i = 0; i < 8; ++i) {
        if (Hits(node->children()[i].get(), cube.Child(i), range)) return true;
      }
      return false;
    }
    const VoxelBox near = Around(part).Clipped(range).Clipped(cube.voxels());
    if (near.empty()) return false;
    bool hit = false;
    ForEachVoxel(cube.CellsOver(near), 1, [&](const Voxel& cell) {
      hit =
          hit || (node->chunk()->blocked.Test(cell) &&
                  !Within(cube.VoxelsOf({cell, cell + 1}), clearance_).empty());
    });
    return hit;
  }

  const Octree& tree_;
  GridPoint from_;
  GridPoint delta_;
  double clearance_;
  GridPoint inverse_{0};
};

}  // namespace

std::optional<Box> ClearBoxAt(const Octree& tree, const GridPoint& point) {
  if (!WithinExtent(tree, point, kClearance)) return std::nullopt;
  const std::optional<Box> box = tree.BoxAt(Voxel(point));
  const VoxelBox near{Voxel(point - kClearance), Voxel(point + kClearance) + 1};
  if (!box || box->voxels.Contains(near)) return box;
  bool clear = true;
  ForEachVoxel(near, 1,
               [&](const Voxel& v) { clear = clear && tree.BoxAt(v); });
  return clear ? box : std::nullopt;
}

bool InSight(const Octree& tree, const GridPoint& from, const GridPoint& to,
             double clearance) {
  return WithinExtent(tree, from, clearance) &&
         WithinExtent(tree, to, clearance) &&
         Sweep(tree, from, to, clearance).IsClear();
}

}  // namespace airlane
