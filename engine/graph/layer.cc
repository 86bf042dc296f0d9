#include "engine/graph/layer.h"

#include <optional>
#include <utility>

#include "engine/base/parallel_for.h"
#include "engine/octree/region_tree.h"

namespace airlane {

absl::StatusOr<Layer> Layer::Build(double radius, Octree tree, int threads,
                                   Interrupt interrupt) {
  BoxGraph graph(tree, threads, interrupt);
  if (interrupt()) return absl::CancelledError("interrupted");

  // The first task can use only one thread, so the others go on to the second.
  std::optional<Components> components;
  std::optional<Skeleton> skeleton;
  ParallelFor(2, threads, [&](size_t task) {
    if (task == 0) {
      components.emplace(graph);
      // Work out the baked nodes' regions now, so that no search waits for
      // them.
      RegionTree::Of(tree, interrupt).IgnoreError();
    } else {
      skeleton.emplace(graph, threads - 1);
    }
  });
  Landmarks landmarks(graph, *skeleton, *components, threads, interrupt);
  if (interrupt()) return absl::CancelledError("interrupted");
  return Layer(radius, std::move(tree), std::move(graph),
               *std::move(components), std::move(landmarks));
}

Layer::Layer(double radius, Octree tree, BoxGraph graph, Components components,
             Landmarks landmarks)
    : radius_(radius),
      tree_(std::move(tree)),
      graph_(std::move(graph)),
      components_(std::move(components)),
      landmarks_(std::move(landmarks)),
      tree_size_(tree_.Measure()) {}

size_t Layer::MemoryBytes() const {
  return tree_size_.bytes + graph_.MemoryBytes() + components_.MemoryBytes() +
         landmarks_.MemoryBytes();
}

}  // namespace airlane
