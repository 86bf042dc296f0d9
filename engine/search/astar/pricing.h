// Turns a request's options and zones into the terms of the one A*.
#pragma once

#include "engine/search/astar/place.h"
#include "engine/search/astar/search_terms.h"
#include "engine/search/search_options.h"
#include "engine/world/tolls.h"

namespace airlane {

// The weights for those options, where `tuned` is what the defaults use.
SearchCost WeightsFor(const SearchCost& tuned, const SearchOptions& options,
                      bool with_zone_costs);

// Works out the steps and the estimates of one search, where they are not plain
// distances. The arguments must outlive it.
class Pricing final : public Prices {
 public:
  // `zone_costs` may be null.
  Pricing(const SearchOptions& options, const Tolls* zone_costs,
          const Target& target);

  static bool IsNeeded(const SearchOptions& options, const Tolls* zone_costs);

  void Adjust(const Box& /*cell*/, const Voxel& origin,
              const SearchPoint& entry, size_t count,
              Crossings& exits) const override;

 private:
  double Estimate(const GridPoint& point, const VoxelBox& cell) const;

  const SearchOptions& options_;
  const Tolls* zone_costs_;
  const Target& target_;
  Tolls::Core core_;  // Round the target.
};

}  // namespace airlane
