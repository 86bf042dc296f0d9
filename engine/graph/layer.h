// A layer of a map: the baked free space for agents of one radius.
#pragma once

#include "absl/status/statusor.h"
#include "engine/base/prefetch.h"
#include "engine/graph/box_graph.h"
#include "engine/graph/components.h"
#include "engine/graph/landmarks.h"
#include "engine/octree/octree.h"

namespace airlane {

// The octree says where the agent's centre may be. The box graph, components
// and landmarks are derived from it for searches. Immutable, and shared by all
// the worlds of a map.
class Layer {
 public:
  // Fails only if interrupted. Any of the threads may poll `interrupt`. Once it
  // has returned true, it must keep returning true.
  static absl::StatusOr<Layer> Build(double radius, Octree tree, int threads,
                                     Interrupt interrupt);

  double radius() const { return radius_; }  // In world units.
  const Octree& tree() const { return tree_; }
  const BoxGraph& graph() const { return graph_; }
  const Components& components() const { return components_; }
  const Landmarks& landmarks() const { return landmarks_; }

  size_t node_count() const { return tree_size_.nodes; }

  // Starts to load what a search needs to enter and expand a box.
  [[gnu::always_inline]] void Prefetch(BoxId box) const {
    PrefetchMemory(&landmarks().at(box));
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
