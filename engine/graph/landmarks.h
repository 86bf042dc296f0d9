// The data for A*'s landmark heuristic (ALT).
#pragma once

#include <array>
#include <vector>

#include "engine/graph/box_graph.h"
#include "engine/graph/components.h"
#include "engine/graph/skeleton.h"

namespace airlane {

// Rough flight distances from a few far-apart boxes to the centre of every box.
//
// The distance between two boxes is at least the difference of their distances
// from a landmark. That estimate sees walls, which a straight line does not.
// Obstacles only lengthen routes, so it serves every world of a map. Each
// component has landmarks of its own. Immutable.
class Landmarks {
 public:
  static constexpr size_t kCount = 8;
  struct alignas(32) Distances {
    std::array<float, kCount> from{};  // In voxels.
  };

  // The result is the same on any number of threads. Any of them may poll
  // `interrupt`.
  Landmarks(const BoxGraph& graph, const Skeleton& skeleton,
            const Components& components, int threads, Interrupt interrupt);

  const Distances& at(BoxId box) const { return distances_[box]; }
  size_t MemoryBytes() const {
    return distances_.capacity() * sizeof(Distances);
  }

 private:
  std::vector<Distances> distances_;
};

}  // namespace airlane
