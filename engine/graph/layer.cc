#include "engine/graph/layer.h"

#include <utility>

namespace airlane {

absl::StatusOr<Layer> Layer::Build(double radius, Octree tree, int threads,
                                   Interrupt interrupt) {
  BoxGraph graph(tree, threads, interrupt);
  if (!interrupt()) {
    Layer layer(radius, std::move(tree), std::move(graph), threads, interrupt);
    if (!interrupt()) return layer;
  }
  return absl::CancelledError("interrupted");
}

Layer::Layer(double radius, Octree tree, BoxGraph graph, int threads,
             Interrupt interrupt)
    : radius_(radius),
      tree_(std::move(tree)),
      graph_(std::move(graph)),
      regions_(graph_),
      landmarks_(graph_, regions_, threads, interrupt),
      tree_size_(tree_.Measure()) {}

size_t Layer::MemoryBytes() const {
  return tree_size_.bytes + graph_.MemoryBytes() + regions_.MemoryBytes() +
         landmarks_.MemoryBytes();
}

}  // namespace airlane
