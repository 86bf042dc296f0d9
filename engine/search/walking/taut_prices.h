#pragma once

#include <optional>
#include <vector>

#include "engine/search/astar/corridor_search.h"
#include "engine/surface/funnels.h"
#include "engine/surface/ground.h"

namespace airlane {

// Prices Dijkstra's search over slabs by the length of each way once it is
// pulled straight. With no goal to head for, the points at which the search
// enters slabs would zigzag, and a slanting way would seem far too long.
//
// It lasts for one search, and its arguments must outlive it.
class TautPrices final : public Prices {
 public:
  TautPrices(const Ground& ground, const CorridorSearch& search,
             const Footing& start, const std::optional<Footing>& goal);

  void Adjust(const Box& cell, const Voxel& origin, const SearchPoint& entry,
              size_t count, Crossings& exits) const override;

  // To a footing in the slab of that visit, or in a neighbour of it.
  double DistanceFrom(uint32_t visit, const Footing& footing) const;

 private:
  struct Way {
    Funnels::Mouth mouth{};
    double climb = 0;  // What ups and downs add to its length in the plan.
  };

  Funnels::Mouth MouthOf(uint32_t visit) const;

  // That of the way to a visit whose mouth is known, and on to the point.
  double ClimbTo(uint32_t visit, const GridPoint& point) const;

  const Ground& ground_;
  const CorridorSearch& search_;
  std::optional<Footing> goal_;

  // These catch up with the search as they are read.
  mutable Funnels funnels_;
  mutable std::vector<Way> ways_ = {Way()};  // By visit.
};

}  // namespace airlane
