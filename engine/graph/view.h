// The graph that a search runs on: a baked layer, as changed by obstacles.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "engine/graph/layer.h"
#include "engine/octree/octree.h"

namespace airlane {

// The boxes that share a portal with one box of a view.
struct Neighbours {
  bool IsReplaced(BoxId id) const {
    const auto range = std::partition_point(
        replaced.begin(), replaced.end(),
        [&](const BoxRange& its) { return its.end <= id; });
    return range != replaced.end() && range->begin <= id;
  }

  std::span<const Link> baked;     // What the bake listed, the bulkiest first.
  std::vector<BoxRange> replaced;  // Baked ids that this view no longer has.
  std::vector<Box> others;         // The neighbours that the bake did not list.
};

// A layer as one search sees it: the baked tree, with some subtrees rebuilt.
// Immutable, and cheap to copy. The layer must outlive it.
//
// A view stores nothing but its tree. A box has the neighbours that the bake
// listed for it, except where the two trees differ. There they are read off the
// view's tree, which takes a descent and no lock.
class View {
 public:
  explicit View(const Layer& layer) : View(layer, layer.tree()) {}

  // `only_blocks` says that all the tree's free space was free in the bake.
  View(const Layer& layer, Octree tree, bool only_blocks = true)
      : layer_(&layer), tree_(std::move(tree)), has_landmarks_(only_blocks) {}

  // Landmarks and baked components hold only while no space has been opened,
  // as by a hole.
  bool has_landmarks() const { return has_landmarks_; }

  const Layer& layer() const { return *layer_; }
  const Octree& tree() const { return tree_; }
  bool has_obstacles() const { return tree_.root() != layer_->tree().root(); }

  // The baked box whose landmarks and component stand in for those of `box`:
  // the one at its centre, or else box 0.
  BoxId BakedBoxAt(const Box& box) const {
    if (box.id != kRebuiltBox) return box.id & ~kRebuiltFlag;
    const auto baked = layer_->tree().BoxAt(Voxel(box.voxels.center()));
    return baked ? baked->id : 0;
  }

  // The component in the baked layer. Obstacles may since have split it.
  ComponentId ComponentOf(const Box& box) const {
    return layer_->graph().size() == 0
               ? 0
               : layer_->components().of(BakedBoxAt(box));
  }

  // Whether any route joins the two. False if it is interrupted.
  bool Connects(const Box& a, const Box& b, Interrupt interrupt) const;

  // Reuses the memory of `neighbours`.
  void GetNeighbours(const Box& box, Neighbours& neighbours) const {
    neighbours.baked = box.is_baked() ? layer_->graph().neighbours(box.id)
                                      : std::span<const Link>();
    neighbours.replaced.clear();
    neighbours.others.clear();
    if (has_obstacles()) AddDifferences(box, neighbours);
  }
  void ForEachNeighbour(const Box& box,
                        absl::FunctionRef<void(const Box&)> visit) const;

 private:
  void AddDifferences(const Box& box, Neighbours& neighbours) const;

  const Layer* layer_;
  Octree tree_;
  bool has_landmarks_;
};

using ViewPtr = std::shared_ptr<const View>;

}  // namespace airlane
