// The graph that a mixed route is searched on.
#pragma once

#include <algorithm>

#include "engine/search/astar/place.h"
#include "engine/search/astar/search_terms.h"
#include "engine/search/path.h"
#include "engine/search/walking/landing_spots.h"

namespace airlane {

// Boxes of air and slabs of ground as one graph, joined at landing spots. Its
// costs are in voxels. The arguments must outlive it.
class MixedGraph final : public Cells, public Prices {
 public:
  MixedGraph(const Grid& grid, const View& air, const Ground& ground,
             const MixedCosts& costs, const Place& goal)
      : air_(air),
        ground_(ground),
        landing_spots_(grid, air, ground),
        costs_{costs.fly, costs.walk, costs.take_off / grid.voxel_size()},
        goal_(goal) {}

  void VisitNeighbours(const Box& cell, Visit visit) override {
    if (cell.is_slab()) {
      for (const Gate& gate : ground_.GatesOf(cell)) visit(gate.into);
    } else {
      air_.ForEachNeighbour(cell, visit);
    }
    landing_spots_.ForEachJoined(cell, visit);
  }

  void Adjust(const Box& cell, const Voxel& origin, const SearchPoint& entry,
              size_t count, Crossings& exits) const override {
    const GridPoint from = GridPoint(entry) + GridPoint(origin);
    for (size_t lane = 0; lane < count; ++lane) {
      const Box& next = *exits.into[lane];
      GridPoint to = GridPoint(exits.point(lane)) + GridPoint(origin);
      double step = RateIn(cell) * glm::distance(from, to);
      if (next.is_slab() != cell.is_slab()) {
        // Stay with the cheaper way of moving for as long as possible.
        const LandingSpot spot = LandingSpotBetween(
            cell, next, RateIn(cell) < RateIn(next) ? goal_.point : from);
        const GridPoint& feet = spot.footing.point;
        to = next.is_slab() ? feet : spot.hover;
        step = RateIn(cell) *
                   glm::distance(from, next.is_slab() ? spot.hover : feet) +
               costs_.fly * glm::distance(feet, spot.hover) +
               (cell.is_slab() ? costs_.take_off : 0);
      }
      // The search ends on entering the goal's cell, so the estimate from there
      // must be exact.
      const double rate = next.key() == goal_.box.key()
                              ? RateIn(next)
                              : std::min(costs_.fly, costs_.walk);
      const bool must_take_off = next.is_slab() && !goal_.box.is_slab();
      exits.Set(lane, SearchPoint(to - GridPoint(origin)),
                static_cast<float>(step),
                static_cast<float>(rate * glm::distance(to, goal_.point) +
                                   (must_take_off ? costs_.take_off : 0)));
    }
  }

  // The landing spot nearest to `aim` between a slab and a neighbouring box of
  // air, given in either order.
  LandingSpot LandingSpotBetween(const Box& a, const Box& b,
                                 const GridPoint& aim) const {
    const PlanPoint flat = ground_.axes().Flat(aim);
    return (a.is_slab() ? landing_spots_.Between(a, b, flat)
                        : landing_spots_.Between(b, a, flat))
        .value();
  }

 private:
  double RateIn(const Box& cell) const {
    return cell.is_slab() ? costs_.walk : costs_.fly;
  }

  const View& air_;
  const Ground& ground_;
  LandingSpotFinder landing_spots_;
  MixedCosts costs_;
  const Place& goal_;
};

}  // namespace airlane
