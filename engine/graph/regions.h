#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/graph/box_graph.h"
#include "engine/octree/octree.h"

namespace airlane {

using RegionId = uint32_t;
using ComponentId = uint32_t;

// The connectivity of a baked layer. A region is an open node or a connected
// part of one chunk; a component is a connected part of the whole layer.
// Immutable.
class Regions {
 public:
  Regions(const Octree& tree, const BoxGraph& graph);

  size_t size() const { return regions_.size() - 1; }
  RegionId region_of(BoxId box) const { return region_of_[box]; }
  ComponentId component_of(BoxId box) const {
    return regions_[region_of_[box]].component;
  }

  // Starts at the region's first box and covers the rest, but may also cover
  // boxes of other regions in the same chunk.
  BoxRange boxes(RegionId region) const { return regions_[region].boxes; }

  std::span<const RegionId> neighbours(RegionId region) const {
    return {neighbours_.data() + regions_[region].first_neighbour,
            neighbours_.data() + regions_[region + 1].first_neighbour};
  }

  // One box from each component.
  const std::vector<BoxId>& seeds() const { return seeds_; }

  size_t MemoryBytes() const;

 private:
  struct Region {
    BoxRange boxes;
    uint32_t first_neighbour;
    ComponentId component;
  };

  void SplitNode(const BoxRange& node, const BoxGraph& graph);
  void ListNeighbours(const BoxGraph& graph);
  void LabelComponents();

  std::vector<RegionId> region_of_;
  std::vector<Region> regions_;  // The last only ends the neighbours.
  std::vector<RegionId> neighbours_;
  std::vector<BoxId> seeds_;
};

}  // namespace airlane
