#pragma once

#include "engine/search/astar/place.h"
#include "engine/search/astar/search_terms.h"
#include "engine/search/path.h"
#include "engine/search/walking/perches.h"

namespace airlane {

// Boxes of air and slabs of ground as one graph, joined at their perches. Its
// prices are in voxels. The arguments must outlive it.
class MixedGraph final : public Cells, public Prices {
 public:
  MixedGraph(const Grid& grid, const View& air, const Ground& ground,
             const MixedCosts& costs, const Place& goal)
      : air_(air),
        ground_(ground),
        perches_(grid, air, ground),
        costs_{costs.fly, costs.walk, costs.take_off / grid.voxel_size()},
        goal_(goal) {}

  void VisitNeighbours(const Box& cell, Visit visit) override;
  void Adjust(const Box& cell, const Voxel& origin, const SearchPoint& entry,
              size_t count, Crossings& exits) const override;

  // The one nearest to `aim` between neighbours of different kinds.
  Perch PerchBetween(const Box& a, const Box& b, const GridPoint& aim) const;

 private:
  double RateIn(const Box& cell) const {
    return cell.is_slab() ? costs_.walk : costs_.fly;
  }

  const View& air_;
  const Ground& ground_;
  Perches perches_;
  MixedCosts costs_;
  const Place& goal_;
};

}  // namespace airlane
