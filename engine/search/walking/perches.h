#pragma once

#include <optional>

#include "engine/graph/view.h"
#include "engine/octree/grid.h"
#include "engine/surface/ground.h"

namespace airlane {

// Where the air and the ground meet: the creature can fly at `hover`, stand
// straight below it, and has nothing in between. Grid space.
struct Perch {
  Footing footing;
  GridPoint hover{0};
};

// Finds the perches of one layer and one walker. A hover is low enough that the
// ground is what keeps the creature from flying lower, so it never lands down a
// shaft that is too narrow for its wings. The arguments must outlive it.
class Perches {
 public:
  Perches(const Grid& grid, const View& air, const Ground& ground);

  // The lowest over that footing.
  std::optional<Perch> At(const Footing& footing) const;

  // That nearest to `aim` of those that join a slab and a box of air.
  std::optional<Perch> Between(const Box& slab, const Box& air,
                               const PlanPoint& aim) const;

  // Visits the boxes of the other kind that a slab or a box of air has a perch
  // with.
  void ForEachJoined(const Box& box,
                     absl::FunctionRef<void(const Box&)> visit) const;

 private:
  std::optional<Perch> Into(const Footing& footing, const Box& air) const;

  // How far above the feet a hover may be, in voxels, among cells of that side.
  double RiseAmong(double cell_size) const;

  const Grid& grid_;
  const View& air_;
  const Ground& ground_;
  int most_rise_;  // Anywhere in the map.
};

}  // namespace airlane
