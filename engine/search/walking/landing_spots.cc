#include "engine/search/walking/landing_spots.h"

#include <algorithm>
#include <cmath>

namespace airlane {

LandingSpotFinder::LandingSpotFinder(const Grid& grid, const View& air,
                                     const Ground& ground)
    : grid_(grid),
      air_(air),
      ground_(ground),
      most_rise_(static_cast<int>(
          std::min(std::ceil(RiseAmong(grid.coarsest_voxel_size())),
                   static_cast<double>(limits::kVoxelsPerAxis)))) {}

// On a slope of 45°, a ball's centre is 1.4 radii above the ground, and the
// bake may block 1.8 cells more than the radius.
double LandingSpotFinder::RiseAmong(double cell_size) const {
  return (1.5 * air_.layer().radius() + 3 * cell_size) / grid_.voxel_size() +
         InVoxels(ground_.gait().step);
}

// The landing spot that joins a footing to a box of air. Whether one exists
// depends only on the floor cell, not on the point within it.
std::optional<LandingSpot> LandingSpotFinder::Into(const Footing& footing,
                                                   const Box& air) const {
  const int up = ground_.axes().up();
  const double feet = InVoxels(footing.stance.cell->top);
  GridPoint hover = footing.point;
  hover[up] = std::max<double>(air.voxels.lo[up], feet) + kInset;
  if (hover[up] > air.voxels.hi[up] - kInset ||
      hover[up] > InVoxels(footing.stance.cell->ceiling) ||
      hover[up] - feet > RiseAmong(grid_.VoxelSizeAt(Voxel(hover)))) {
    return std::nullopt;
  }
  return LandingSpot{footing, hover};
}

std::optional<LandingSpot> LandingSpotFinder::At(const Footing& footing) const {
  const Axes& axes = ground_.axes();
  const Column column = footing.stance.column;
  const auto level = static_cast<int>(footing.point[axes.up()]);
  std::optional<LandingSpot> lowest;
  air_.tree().ForEachBoxIn(
      axes.Raise({column, column + 1}, level, level + most_rise_ + 2),
      [&](const Box& air) {
        const std::optional<LandingSpot> spot = Into(footing, air);
        if (spot &&
            (!lowest || spot->hover[axes.up()] < lowest->hover[axes.up()])) {
          lowest = spot;
        }
      });
  return lowest;
}

std::optional<LandingSpot> LandingSpotFinder::Between(
    const Box& slab, const Box& air, const PlanPoint& aim) const {
  const Axes& axes = ground_.axes();
  const Rect shared = axes.Flat(slab.voxels).Clipped(axes.Flat(air.voxels));
  const auto spot_in = [&](const Rect& columns) {
    return Into(ground_.FootingIn(slab, columns.NearestInside(aim)), air);
  };
  std::optional<LandingSpot> best = spot_in(shared);
  if (best) return best;
  double least = kInfinity;
  shared.ForEach([&](const Column& column) {
    const double distance = glm::distance(PlanPoint(column) + 0.5, aim);
    if (distance >= least) return;
    if (const std::optional<LandingSpot> spot = spot_in({column, column + 1})) {
      best = spot;
      least = distance;
    }
  });
  return best;
}

void LandingSpotFinder::ForEachJoined(
    const Box& box, absl::FunctionRef<void(const Box&)> visit) const {
  const Axes& axes = ground_.axes();
  const auto airspace_of = [&](const Box& slab) {
    VoxelBox above = slab.voxels;
    above.hi[axes.up()] += most_rise_;
    return above;
  };
  const PlanPoint middle = axes.Flat(box.voxels.center());
  if (box.is_slab()) {
    air_.tree().ForEachBoxIn(airspace_of(box), [&](const Box& air) {
      if (Between(box, air, middle)) visit(air);
    });
    return;
  }
  ground_.tiles().ForEachIn(
      TilesOver(axes.Flat(box.voxels)), [&](const Tile& tile) {
        for (const Slab& slab : tile.slabs()) {
          if (airspace_of(slab.box).Overlaps(box.voxels) &&
              Between(slab.box, box, middle)) {
            visit(slab.box);
          }
        }
      });
}

}  // namespace airlane
