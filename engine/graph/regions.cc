#include "engine/graph/regions.h"

#include <limits>

namespace airlane {
namespace {

constexpr uint32_t kUnlabelled = std::numeric_limits<uint32_t>::max();

}  // namespace

Regions::Regions(const Octree& tree, const BoxGraph& graph)
    : region_of_(graph.size(), kUnlabelled) {
  tree.ForEachNode([&](const Node* node, const Cube& /*cube*/) {
    if (node != nullptr && !node->is_branch()) SplitNode(node->boxes, graph);
  });
  ListNeighbours(graph);
  LabelComponents();
  regions_.shrink_to_fit();
  neighbours_.shrink_to_fit();
}

void Regions::SplitNode(const BoxRange& node, const BoxGraph& graph) {
  std::vector<BoxId> pending;
  for (BoxId first = node.begin; first < node.end; ++first) {
    if (region_of_[first] != kUnlabelled) continue;
    const auto region = static_cast<RegionId>(regions_.size());
    regions_.push_back({{first, node.end}, 0, kUnlabelled});
    region_of_[first] = region;
    for (pending = {first}; !pending.empty();) {
      const BoxId box = pending.back();
      pending.pop_back();
      for (const Link link : graph.neighbours(box)) {
        const BoxId next = link.id();
        if (next < first || next >= node.end || region_of_[next] == region) {
          continue;
        }
        region_of_[next] = region;
        pending.push_back(next);
      }
    }
  }
}

void Regions::ListNeighbours(const BoxGraph& graph) {
  std::vector<RegionId> last_listed_by(regions_.size(), kUnlabelled);
  for (RegionId region = 0; region < regions_.size(); ++region) {
    regions_[region].first_neighbour =
        static_cast<uint32_t>(neighbours_.size());
    last_listed_by[region] = region;
    for (BoxId box = boxes(region).begin; box < boxes(region).end; ++box) {
      if (region_of_[box] != region) continue;
      for (const Link link : graph.neighbours(box)) {
        const BoxId next = link.id();
        if (std::exchange(last_listed_by[region_of_[next]], region) != region) {
          neighbours_.push_back(region_of_[next]);
        }
      }
    }
  }
  regions_.push_back(
      {{}, static_cast<uint32_t>(neighbours_.size()), kUnlabelled});
}

void Regions::LabelComponents() {
  std::vector<RegionId> pending;
  for (RegionId first = 0; first + 1 < regions_.size(); ++first) {
    if (regions_[first].component != kUnlabelled) continue;
    const auto component = static_cast<ComponentId>(seeds_.size());
    seeds_.push_back(boxes(first).begin);
    regions_[first].component = component;
    for (pending = {first}; !pending.empty();) {
      const RegionId region = pending.back();
      pending.pop_back();
      for (const RegionId next : neighbours(region)) {
        if (std::exchange(regions_[next].component, component) != component) {
          pending.push_back(next);
        }
      }
    }
  }
}

size_t Regions::MemoryBytes() const {
  return regions_.capacity() * sizeof(Region) +
         (region_of_.capacity() + neighbours_.capacity() + seeds_.capacity()) *
             sizeof(uint32_t);
}

}  // namespace airlane
