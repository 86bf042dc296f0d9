#include "engine/search/astar/coarse_route.h"

#include "engine/base/status_macros.h"

namespace airlane {
namespace {

using State = CorridorSearch::State;

// The finest octree level whose regions a coarse route uses.
constexpr int kFinestLevel = kChunkLevel + 1;

// The first attempt uses the finest level at which at most this many cubes span
// the distance from start to target.
constexpr double kMostCubesAcross = 12;

// After this many expansions, the search starts again one level coarser.
constexpr uint32_t kExpansionsPerLevel = 1024;

// This search decides which way the path goes, so its weight is low and fixed.
constexpr SearchCost kCoarseCost = {.straight_weight = 1.05F,
                                    .raise_weights_after = 0,
                                    .prefers_large_boxes = false};

}  // namespace

absl::StatusOr<double> CoarseRoute::Find(const RegionTree& tree,
                                         const Place& start,
                                         const Target& target,
                                         Interrupt interrupt) {
  tree_ = tree;
  band_ = target.band.voxels();
  const double distance = glm::distance(start.point, target.place.point);
  level_ = kFinestLevel;
  while ((1 << level_) * kMostCubesAcross < distance) ++level_;

  const auto region_of = [&](const Place& place) {
    const VoxelBox& box = place.box.voxels;
    return Place{place.point, {box, IdOf(tree.At(box.lo, level_))}};
  };
  for (;; ++level_) {
    vertices_.clear();
    ids_.clear();
    const Place from = region_of(start);
    search_.Begin(nullptr, from, {region_of(target.place)}, kCoarseCost,
                  {this});
    AIRLANE_ASSIGN_OR_RETURN(const State state,
                             search_.Continue(kExpansionsPerLevel, interrupt));
    if (state == State::kExhausted) return 0;
    if (state == State::kArrived) {
      return Straighten(start.point, target.place.point);
    }
  }
}

std::optional<Aim> CoarseRoute::AimFrom(const Box& box) const {
  const auto found = ids_.find(tree_->At(box.voxels.lo, level_));
  return found == ids_.end() ? std::nullopt : vertices_[found->second].aim;
}

BoxId CoarseRoute::IdOf(const RegionTree::Handle& region) {
  const auto [id, is_new] =
      ids_.try_emplace(region, static_cast<BoxId>(vertices_.size()));
  if (is_new) vertices_.push_back({region});
  return id->second;
}

void CoarseRoute::VisitNeighbours(const Box& cell, Visit visit) {
  tree_->ForEachNeighbour(
      vertices_[cell.id].region, level_,
      [&](const RegionTree::Handle& region, const VoxelBox& portal) {
        if (portal.SharesFaceWith(band_)) {
          visit({portal.Clipped(band_), IdOf(region)});
        }
      });
}

VoxelBox CoarseRoute::ExtentOf(const Box& cell) const {
  return vertices_[cell.id].region.home.cube.voxels();
}

double CoarseRoute::Straighten(const GridPoint& start, const GridPoint& end) {
  search_.GetCorridor(search_.Foremost(), portals_, entries_);
  string_.PullThrough(start, std::span(portals_).subspan(1), end);
  Aim aim{end};
  size_t index = portals_.size();
  auto bend = string_.bends().rbegin() + 1;
  search_.TraceBack(
      search_.Foremost(), [&](const Box& cell, const GridPoint& /*entry*/) {
        vertices_[cell.id].aim = aim;
        if (--index != *bend) return;
        const GridPoint& point = string_.crossings()[*bend++];
        aim = {point, aim.beyond + glm::distance(point, aim.point)};
      });
  return aim.beyond;
}

}  // namespace airlane
