// Step costs for Dijkstra's search over slabs.
#pragma once

#include <optional>
#include <vector>

#include "engine/search/astar/corridor_search.h"
#include "engine/surface/funnels.h"
#include "engine/surface/ground.h"

namespace airlane {

// Costs each route by its length after the funnel algorithm has pulled it
// straight. With no goal to head for, the points at which the search enters
// slabs would zigzag, and a diagonal route would seem far too long.
//
// It lasts for one search, and its arguments must outlive it.
class TautPrices final : public Prices {
 public:
  TautPrices(const Ground& ground, const CorridorSearch& search,
             const Footing& start, const std::optional<Footing>& goal);

  void Adjust(const Box& cell, const Voxel& origin, const SearchPoint& entry,
              size_t count, Crossings& exits) const override;

  // The distance from the search's start, through that visit, to a footing in
  // the visit's slab or in a neighbouring one.
  double DistanceFrom(uint32_t visit, const Footing& footing) const;

 private:
  struct Way {
    Funnels::Mouth mouth{};
    double climb = 0;  // What slopes and steps add to the horizontal length.
  };

  Funnels::Mouth MouthOf(uint32_t visit) const;

  // The climb of the route to a visit and on to `point`. MouthOf() must have
  // been called for the visit.
  double ClimbTo(uint32_t visit, const GridPoint& point) const;

  const Ground& ground_;
  const CorridorSearch& search_;
  std::optional<Footing> goal_;

  // Caches, which MouthOf() extends as the search advances.
  mutable Funnels funnels_;
  mutable std::vector<Way> ways_ = {Way()};  // By visit.
};

}  // namespace airlane
