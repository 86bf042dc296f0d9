// The connected components of a baked layer's boxes.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/graph/box_graph.h"

namespace airlane {

using ComponentId = uint32_t;

// Numbers the connected parts of a baked layer from 0. Immutable.
class Components {
 public:
  explicit Components(const BoxGraph& graph);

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
