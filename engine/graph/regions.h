#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "engine/graph/box_graph.h"

namespace airlane {

using RegionId = uint32_t;
using ComponentId = uint32_t;

inline constexpr RegionId kNoRegion = std::numeric_limits<RegionId>::max();

// The connectivity of a baked layer, in a tier for each level of its octree.
//
// A region is a connected part of one cube. The finest are made of boxes, in a
// chunk or an open node, and the others of the regions one tier down. A region
// with no neighbour is a component: a connected part of the whole layer.
// Immutable.
class Regions {
 public:
  explicit Regions(const BoxGraph& graph);

  size_t size() const { return regions_.size() - 1; }
  RegionId region_of(BoxId box) const { return region_of_[box]; }
  ComponentId component_of(BoxId box) const {
    return regions_[region_of_[box]].component;
  }

  bool is_finest(RegionId region) const { return region < finest_; }
  BoxId first_box(RegionId region) const { return regions_[region].first_box; }

  // kNoRegion for a component.
  RegionId parent(RegionId region) const { return regions_[region].parent; }

  // Those of the same tier that it shares a portal with.
  std::span<const RegionId> neighbours(RegionId region) const {
    return {neighbours_.data() + regions_[region].first_neighbour,
            neighbours_.data() + regions_[region + 1].first_neighbour};
  }

  // Visits the ids of its boxes, or of its regions if it is not the finest.
  template <typename Visit>
  void ForEachMember(RegionId region, Visit visit) const {
    const Region& whole = regions_[region];
    for (uint32_t id = whole.first_member; id < whole.end_member; ++id) {
      if ((is_finest(region) ? region_of(id) : parent(id)) == region) visit(id);
    }
  }

  // The first box of each component.
  const std::vector<BoxId>& seeds() const { return seeds_; }

  size_t MemoryBytes() const;

 private:
  struct Region {
    // Members of other regions in the same cube may lie in between.
    uint32_t first_member = 0;
    uint32_t end_member = 0;
    BoxId first_box = 0;
    uint32_t first_neighbour = 0;
    RegionId parent = kNoRegion;
    ComponentId component = 0;
  };
  class BoxTier;
  class RegionTier;

  template <typename Tier>
  void AddTierAbove(Tier below, int level);
  void LabelComponents();

  std::vector<RegionId> region_of_;
  std::vector<Region> regions_;  // The last only ends the neighbours.
  std::vector<RegionId> neighbours_;
  std::vector<BoxId> seeds_;
  RegionId finest_ = 0;  // How many there are.
};

}  // namespace airlane
