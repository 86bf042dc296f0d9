#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "engine/graph/layer.h"
#include "engine/graph/retired_boxes.h"
#include "engine/octree/octree.h"

namespace airlane {

// A box that shares a portal with another. Its id and bulk are repeated here,
// because reading the box itself is likely to miss the cache.
struct Neighbour {
  const Box* box;
  BoxId id;
  Bulk bulk;
};

// A layer as one search sees it: the baked tree, with subtrees rebuilt around
// obstacles. Immutable, and cheap to copy. The layer must outlive it.
//
// Portals are stored for baked boxes only. Those to and from rebuilt boxes are
// read off the tree by the first search that needs them, so an update never
// touches the neighbours of a dirty chunk, however many portals they have.
class View {
 public:
  explicit View(const Layer& layer) : layer_(&layer), tree_(layer.tree()) {}
  View(const Layer& layer, Octree tree, RetiredBoxes retired);

  const Layer& layer() const { return *layer_; }
  const Octree& tree() const { return tree_; }
  const RetiredBoxes& retired() const { return retired_; }
  bool has_obstacles() const { return tree_.root() != layer_->tree().root(); }

  // The baked box at the centre of `box`. There always is one, because
  // obstacles only take space away.
  BoxId BakedBoxAt(const Box& box) const {
    if (box.id != kRebuiltBox) return box.id & ~kRebuiltFlag;
    return layer_->tree().BoxAt(Voxel(box.voxels.center())).value_or(Box()).id;
  }

  ComponentId ComponentOf(const Box& box) const {
    return layer_->regions().component_of(BakedBoxAt(box));
  }

  // Whether the two are connected when there are no obstacles.
  bool SameComponent(const Box& a, const Box& b) const {
    return ComponentOf(a) == ComponentOf(b);
  }

  // The boxes that `visit` is shown last as long as the view.
  template <typename Visit>
  void ForEachNeighbour(const Box& box, Visit visit) const {
    if (box.is_baked()) {
      const BoxGraph& graph = layer_->graph();
      bool beside_rebuilt = false;
      for (const Link link : graph.neighbours(box.id)) {
        if (retired_.Contains(link.id())) {
          beside_rebuilt = true;
        } else {
          visit(Neighbour{&graph.box(link.id()), link.id(), link.bulk()});
        }
      }
      if (!beside_rebuilt) return;
    }
    for (const Box& other : UnstoredNeighbours(box)) {
      visit(Neighbour{&other, other.id, BulkOf(other.voxels)});
    }
  }

 private:
  struct Cache;

  // Those that the graph does not list.
  std::span<const Box> UnstoredNeighbours(const Box& box) const;
  std::vector<Box> ReadOffTree(const Box& box) const;

  const Layer* layer_;
  Octree tree_;
  RetiredBoxes retired_;
  std::shared_ptr<Cache> cache_;  // Null for the baked layer alone.
};

}  // namespace airlane
