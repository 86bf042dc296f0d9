#include "engine/search/smoothing/taut_string.h"

#include <algorithm>

namespace airlane {

void TautString::Pull(const GridPoint& start,
                      std::span<const VoxelBox> corridor, const GridPoint& end,
                      double inset) {
  portals_.clear();
  for (size_t i = 1; i < corridor.size(); ++i) {
    portals_.emplace_back(corridor[i - 1], corridor[i], inset);
  }
  Relax(start, end);
}

void TautString::PullThrough(const GridPoint& start,
                             std::span<const VoxelBox> portals,
                             const GridPoint& end) {
  portals_.clear();
  for (const VoxelBox& portal : portals) portals_.emplace_back(portal, portal);
  Relax(start, end);
}

void TautString::Relax(const GridPoint& start, const GridPoint& end) {
  crossings_.assign(portals_.size() + 2, start);
  crossings_.back() = end;
  bends_ = {0};
  Tighten(0, crossings_.size() - 1);

  // Each bend was placed before its neighbours were known, so place it again.
  old_bends_.swap(bends_);
  for (size_t i = 1; i + 1 < old_bends_.size(); ++i) {
    portals_[old_bends_[i] - 1].Cross(crossings_[old_bends_[i - 1]],
                                      crossings_[old_bends_[i + 1]],
                                      crossings_[old_bends_[i]]);
  }
  bends_ = {0};
  for (size_t i = 1; i < old_bends_.size(); ++i) {
    Tighten(old_bends_[i - 1], old_bends_[i]);
  }
}

// Lays a straight line between two crossings, bends it at the portal that it
// misses by most, and goes on with both halves.
void TautString::Tighten(size_t first, size_t last) {
  for (pending_ = {last}; !pending_.empty();) {
    const GridPoint from = crossings_[first];
    const GridPoint to = crossings_[pending_.back()];
    size_t worst = first;
    double longest = glm::distance(from, to) + kRounding * kRounding;
    for (size_t i = first + 1; i < pending_.back(); ++i) {
      const double length = portals_[i - 1].Cross(from, to, crossings_[i]);
      worst = length > longest ? i : worst;
      longest = std::max(longest, length);
    }
    if (worst != first) {
      pending_.push_back(worst);
    } else {
      first = bends_.emplace_back(pending_.back());
      pending_.pop_back();
    }
  }
}

}  // namespace airlane
