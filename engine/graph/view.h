#pragma once

#include <utility>

#include "engine/graph/layer.h"
#include "engine/graph/retired_boxes.h"
#include "engine/octree/octree.h"

namespace airlane {

// A layer as one search sees it: the baked tree, with subtrees rebuilt around
// obstacles. Immutable. The layer must outlive it.
//
// Portals are stored for baked boxes only. Those to and from rebuilt boxes are
// read off the tree as a search needs them, so an update never touches the
// neighbours of a dirty chunk, however many portals they have.
class View {
 public:
  explicit View(const Layer& layer) : View(layer, layer.tree(), {}) {}
  View(const Layer& layer, Octree tree, RetiredBoxes retired)
      : layer_(&layer), tree_(std::move(tree)), retired_(std::move(retired)) {}

  const Layer& layer() const { return *layer_; }
  const Octree& tree() const { return tree_; }
  const RetiredBoxes& retired() const { return retired_; }
  bool has_obstacles() const { return tree_.root() != layer_->tree().root(); }

  // The baked box at the centre of `box`. There always is one, because
  // obstacles only take space away.
  BoxId BakedBoxAt(const Box& box) const {
    if (box.is_baked()) return box.id;
    return layer_->tree().BoxAt(Voxel(box.voxels.center())).value_or(Box()).id;
  }

  // Whether the two are connected when there are no obstacles.
  bool SameComponent(const Box& a, const Box& b) const {
    const Regions& regions = layer_->regions();
    return regions.component_of(BakedBoxAt(a)) ==
           regions.component_of(BakedBoxAt(b));
  }

  template <typename Visit>
  void ForEachNeighbour(const Box& box, Visit visit) const {
    const auto visit_if_adjacent = [&](const Box& other) {
      if (other.voxels.SharesFaceWith(box.voxels)) visit(other);
    };
    if (!box.is_baked()) {
      tree_.ForEachBoxIn(box.voxels.Grown(1), visit_if_adjacent);
      return;
    }
    for (const BoxId id : layer_->graph().neighbours(box.id)) {
      __builtin_prefetch(&layer_->graph().box(id));
    }
    bool beside_rebuilt = false;
    for (const BoxId id : layer_->graph().neighbours(box.id)) {
      if (retired_.Contains(id)) {
        beside_rebuilt = true;
      } else {
        visit(layer_->graph().box(id));
      }
    }
    if (beside_rebuilt) {
      tree_.ForEachRebuiltBoxIn(box.voxels.Grown(1), visit_if_adjacent);
    }
  }

 private:
  const Layer* layer_;
  Octree tree_;
  RetiredBoxes retired_;
};

}  // namespace airlane
