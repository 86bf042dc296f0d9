// Finds the spots where a creature can land and take off.
#pragma once

#include <optional>

#include "engine/graph/view.h"
#include "engine/octree/grid.h"
#include "engine/surface/ground.h"

namespace airlane {

// A landing spot, in grid space. The creature can fly at `hover` and stand
// straight below it, with nothing in between.
struct LandingSpot {
  Footing footing;
  GridPoint hover{0};
};

// Serves one layer and one walker. A hover point must be so low that only the
// ground keeps the creature from flying lower. So it never lands down a shaft
// that is too narrow to fly in. The arguments must outlive it.
class LandingSpotFinder {
 public:
  LandingSpotFinder(const Grid& grid, const View& air, const Ground& ground);

  // The landing spot at that footing with the lowest hover point.
  std::optional<LandingSpot> At(const Footing& footing) const;

  // The landing spot nearest to `aim` that joins a slab and a box of air.
  std::optional<LandingSpot> Between(const Box& slab, const Box& air,
                                     const PlanPoint& aim) const;

  // For a slab, visits the boxes of air that it shares a landing spot with. For
  // a box of air, visits the slabs likewise.
  void ForEachJoined(const Box& box,
                     absl::FunctionRef<void(const Box&)> visit) const;

 private:
  std::optional<LandingSpot> Into(const Footing& footing, const Box& air) const;

  // How far above the feet a hover point may be, in voxels, where the octree's
  // cells have that size.
  double RiseAmong(double cell_size) const;

  const Grid& grid_;
  const View& air_;
  const Ground& ground_;
  int most_rise_;  // The largest RiseAmong() in the map.
};

}  // namespace airlane
