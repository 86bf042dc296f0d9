#include "engine/graph/regions.h"

#include <algorithm>
#include <utility>

namespace airlane {

// The two kinds of member, as AddTierAbove() sees them.
class Regions::BoxTier {
 public:
  BoxTier(Regions& regions, const BoxGraph& graph)
      : end(graph.size()), regions_(regions), graph_(graph) {}

  static bool needs_parent(BoxId /*box*/) { return true; }
  static BoxId first_box(BoxId box) { return box; }
  const Voxel& corner(BoxId box) const { return graph_.box(box).voxels.lo; }
  RegionId& parent(BoxId box) { return regions_.region_of_[box]; }

  template <typename Visit>
  void ForEachNeighbour(BoxId box, Visit visit) const {
    for (const Link link : graph_.neighbours(box)) visit(link.id());
  }

  const BoxId begin = 0;
  const BoxId end;

 private:
  Regions& regions_;
  const BoxGraph& graph_;
};

class Regions::RegionTier {
 public:
  RegionTier(Regions& regions, const BoxGraph& graph, RegionId first)
      : begin(first),
        end(static_cast<RegionId>(regions.size())),
        regions_(regions),
        graph_(graph) {}

  bool needs_parent(RegionId id) const {
    return !regions_.neighbours(id).empty();
  }
  BoxId first_box(RegionId id) const { return regions_.first_box(id); }
  const Voxel& corner(RegionId id) const {
    return graph_.box(first_box(id)).voxels.lo;
  }
  RegionId& parent(RegionId id) { return regions_.regions_[id].parent; }

  template <typename Visit>
  void ForEachNeighbour(RegionId id, Visit visit) const {
    for (const RegionId next : regions_.neighbours(id)) visit(next);
  }

  const RegionId begin;
  const RegionId end;

 private:
  Regions& regions_;
  const BoxGraph& graph_;
};

Regions::Regions(const BoxGraph& graph)
    : region_of_(graph.size(), kNoRegion), regions_(1) {
  AddTierAbove(BoxTier(*this, graph), kChunkLevel);
  finest_ = static_cast<RegionId>(size());
  RegionId first = 0;
  for (int level = kChunkLevel + 1; first < size(); ++level) {
    const RegionTier below(*this, graph, first);
    AddTierAbove(below, level);
    first = below.end;
  }
  LabelComponents();
  regions_.shrink_to_fit();
  neighbours_.shrink_to_fit();
}

// Members are in Morton order, so those of one cube are next to each other.
template <typename Tier>
void Regions::AddTierAbove(Tier below, int level) {
  const auto first_new = static_cast<RegionId>(size());
  std::vector<Region> added;
  std::vector<uint32_t> pending;
  uint32_t cube_end = below.begin;
  for (uint32_t first = below.begin; first < below.end; ++first) {
    if (below.parent(first) != kNoRegion || !below.needs_parent(first)) {
      continue;
    }
    cube_end = std::max(cube_end, first);
    while (cube_end < below.end &&
           below.corner(cube_end) >> level == below.corner(first) >> level) {
      ++cube_end;
    }
    const auto id = static_cast<RegionId>(first_new + added.size());
    Region& region =
        added.emplace_back(Region{first, first, below.first_box(first)});
    below.parent(first) = id;
    for (pending = {first}; !pending.empty();) {
      const uint32_t member = pending.back();
      pending.pop_back();
      region.end_member = std::max(region.end_member, member + 1);
      below.ForEachNeighbour(member, [&](uint32_t next) {
        if (next > first && next < cube_end &&
            std::exchange(below.parent(next), id) != id) {
          pending.push_back(next);
        }
      });
    }
  }

  std::vector<RegionId> links;
  std::vector<RegionId> last_listed_by(added.size(), kNoRegion);
  for (RegionId id = first_new; Region & region : added) {
    region.first_neighbour =
        static_cast<uint32_t>(neighbours_.size() + links.size());
    last_listed_by[id - first_new] = id;
    for (uint32_t member = region.first_member; member < region.end_member;
         ++member) {
      if (below.parent(member) != id) continue;
      below.ForEachNeighbour(member, [&](uint32_t next) {
        const RegionId other = below.parent(next);
        if (std::exchange(last_listed_by[other - first_new], id) != id) {
          links.push_back(other);
        }
      });
    }
    ++id;
  }
  neighbours_.insert(neighbours_.end(), links.begin(), links.end());
  regions_.insert(regions_.end() - 1, added.begin(), added.end());
  regions_.back().first_neighbour = static_cast<uint32_t>(neighbours_.size());
}

// A parent comes after its members.
void Regions::LabelComponents() {
  for (auto id = static_cast<RegionId>(size()); id-- > 0;) {
    Region& region = regions_[id];
    if (region.parent != kNoRegion) {
      region.component = regions_[region.parent].component;
    } else {
      region.component = static_cast<ComponentId>(seeds_.size());
      seeds_.push_back(region.first_box);
    }
  }
}

size_t Regions::MemoryBytes() const {
  return regions_.capacity() * sizeof(Region) +
         (region_of_.capacity() + neighbours_.capacity() + seeds_.capacity()) *
             sizeof(uint32_t);
}

}  // namespace airlane
