// Finds where a route leaves the tiles that are loaded.
#pragma once

#include "engine/search/flying/leg_context.h"

namespace airlane {

struct Frontier {
  Place place;          // At the edge of a loaded tile.
  const MapTile* tile;  // The one beyond, which is not loaded.
};

// Of the places on that edge which `from` can reach, the one that is least out
// of the way to `goal`. Nothing if `from` is shut in.
std::optional<Frontier> FindFrontier(const LegContext& context,
                                     const Band& band, const Place& from,
                                     const GridPoint& goal);

}  // namespace airlane
