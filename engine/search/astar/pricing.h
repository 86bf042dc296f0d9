// Turns a request's search options and zone costs into the weights, step costs
// and heuristic of the A*.
#pragma once

#include "engine/search/astar/place.h"
#include "engine/search/astar/search_terms.h"
#include "engine/search/search_options.h"
#include "engine/world/zone_costs.h"

namespace airlane {

// The weights for `options`. `tuned` holds the weights for the default options.
SearchCost WeightsFor(const SearchCost& tuned, const SearchOptions& options,
                      bool with_zone_costs);

// Computes the step costs and the heuristic of one search, when they are not
// plain distances. The arguments must outlive it.
class Pricing final : public Prices {
 public:
  // `zone_costs` may be null.
  Pricing(const SearchOptions& options, const ZoneCosts* zone_costs,
          const Target& target);

  static bool IsNeeded(const SearchOptions& options,
                       const ZoneCosts* zone_costs);

  void Adjust(const Box& /*cell*/, const Voxel& origin,
              const SearchPoint& entry, size_t count,
              Crossings& exits) const override;

 private:
  double Estimate(const GridPoint& point, const VoxelBox& cell) const;

  const SearchOptions& options_;
  const ZoneCosts* zone_costs_;
  const Target& target_;
  ZoneCosts::Core core_;  // The ball of uniform zone cost around the target.
};

}  // namespace airlane
