#include "engine/graph/components.h"

#include <limits>

namespace airlane {

Components::Components(const BoxGraph& graph) {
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

}  // namespace airlane
