#include "engine/graph/layer.h"

#include <optional>
#include <utility>

#include "engine/base/parallel_for.h"

namespace airlane {

absl::StatusOr<Layer> Layer::Build(double radius, Octree tree, int threads,
                                   Interrupt interrupt) {
  BoxGraph graph(tree, threads, interrupt);
  if (interrupt()) return absl::CancelledError("interrupted");

  // The regions can use only one thread, so the others go on to the skeleton.
  std::optional<Regions> regions;
  std::optional<Skeleton> skeleton;
  ParallelFor(2, threads, [&](size_t task) {
    if (task == 0) {
      regions.emplace(graph);
    } else {
      skeleton.emplace(graph, threads - 1);
    }
  });
  Landmarks landmarks(graph, *skeleton, *regions, threads, interrupt);
  if (interrupt()) return absl::CancelledError("interrupted");
  return Layer(radius, std::move(tree), std::move(graph), *std::move(regions),
               std::move(landmarks));
}

Layer::Layer(double radius, Octree tree, BoxGraph graph, Regions regions,
             Landmarks landmarks)
    : radius_(radius),
      tree_(std::move(tree)),
      graph_(std::move(graph)),
      regions_(std::move(regions)),
      landmarks_(std::move(landmarks)),
      tree_size_(tree_.Measure()) {}

size_t Layer::MemoryBytes() const {
  return tree_size_.bytes + graph_.MemoryBytes() + regions_.MemoryBytes() +
         landmarks_.MemoryBytes();
}

}  // namespace airlane
