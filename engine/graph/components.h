// The connected components of a baked layer's boxes.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "engine/graph/box_graph.h"

namespace airlane {

using ComponentId = uint32_t;

// Numbers the connected parts of a baked layer from 0. Immutable.
class Components {
 public:
  explicit Components(const BoxGraph& graph) {
    constexpr ComponentId kUnreached = std::numeric_limits<ComponentId>::max();
    of_.assign(graph.size(), kUnreached);
    std::vector<BoxId> pending;
    for (BoxId first = 0; first < graph.size(); ++first) {
      if (of_[first] != kUnreached) continue;
      of_[first] = static_cast<ComponentId>(size());
      first_boxes_.push_back(first);
      for (pending = {first}; !pending.empty();) {
        const BoxId box = pending.back();
        pending.pop_back();
        for (const Link link : graph.neighbours(box)) {
          if (of_[link.id()] != kUnreached) continue;
          of_[link.id()] = of_[first];
          pending.push_back(link.id());
        }
      }
    }
  }

  size_t size() const { return first_boxes_.size(); }
  ComponentId of(BoxId box) const { return of_[box]; }
  // The box with the lowest id in each component.
  const std::vector<BoxId>& first_boxes() const { return first_boxes_; }

  size_t MemoryBytes() const {
    return (of_.capacity() + first_boxes_.capacity()) * sizeof(uint32_t);
  }

 private:
  std::vector<ComponentId> of_;
  std::vector<BoxId> first_boxes_;
};

}  // namespace airlane
