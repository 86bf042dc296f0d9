#include "engine/graph/layer.h"

#include <utility>

#include "absl/container/flat_hash_set.h"

namespace airlane {
namespace {

// A shared pointer's counts and the allocator's header.
constexpr size_t kBytesPerAllocation = 32;

}  // namespace

absl::StatusOr<Layer> Layer::Build(double radius, Octree tree, int threads,
                                   Interrupt interrupt) {
  BoxGraph graph(tree, threads, interrupt);
  if (!interrupt()) {
    Layer layer(radius, std::move(tree), std::move(graph), interrupt);
    if (!interrupt()) return layer;
  }
  return absl::CancelledError("interrupted");
}

Layer::Layer(double radius, Octree tree, BoxGraph graph, Interrupt interrupt)
    : radius_(radius),
      tree_(std::move(tree)),
      graph_(std::move(graph)),
      regions_(graph_),
      landmarks_(graph_, regions_, interrupt) {
  absl::flat_hash_set<const Chunk*> counted;
  tree_.ForEachNode([&](const Node* node, const Cube& /*cube*/) {
    if (node == nullptr) return;
    ++node_count_;
    tree_bytes_ += kBytesPerAllocation;
    if (node->is_open()) {
      tree_bytes_ += sizeof(Node);
    } else if (node->is_branch()) {
      tree_bytes_ += sizeof(BranchNode);
    } else {
      tree_bytes_ += sizeof(ChunkNode);
      if (counted.insert(node->chunk().get()).second) {
        tree_bytes_ += sizeof(Chunk) + 2 * kBytesPerAllocation +
                       node->chunk()->boxes.capacity() * sizeof(LocalBox);
      }
    }
  });
}

size_t Layer::MemoryBytes() const {
  return tree_bytes_ + graph_.MemoryBytes() + regions_.MemoryBytes() +
         landmarks_.MemoryBytes();
}

}  // namespace airlane
