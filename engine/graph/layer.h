#pragma once

#include "absl/status/statusor.h"
#include "engine/graph/box_graph.h"
#include "engine/graph/components.h"
#include "engine/graph/landmarks.h"
#include "engine/octree/octree.h"

namespace airlane {

// Where the centre of an agent of one radius may be in a baked level, with all
// that a search derives from it. Immutable, and shared by a map's worlds.
class Layer {
 public:
  // Fails only if interrupted. Any of the threads may poll `interrupt`, which
  // must stay true once it is.
  static absl::StatusOr<Layer> Build(double radius, Octree tree, int threads,
                                     Interrupt interrupt);

  double radius() const { return radius_; }  // In world units.
  const Octree& tree() const { return tree_; }
  const BoxGraph& graph() const { return graph_; }
  const Components& components() const { return components_; }
  const Landmarks& landmarks() const { return landmarks_; }

  size_t node_count() const { return tree_size_.nodes; }
  // Starts to load what a search needs to enter and expand a box. Unless it is
  // inlined first, GCC drops a call that only prefetches.
  [[gnu::always_inline]] void Prefetch(BoxId box) const {
    __builtin_prefetch(&landmarks().at(box));
    graph().PrefetchNeighbours(box);
  }

  size_t MemoryBytes() const;

 private:
  Layer(double radius, Octree tree, BoxGraph graph, Components components,
        Landmarks landmarks);

  double radius_;
  Octree tree_;
  BoxGraph graph_;
  Components components_;
  Landmarks landmarks_;
  Octree::Size tree_size_;
};

}  // namespace airlane
