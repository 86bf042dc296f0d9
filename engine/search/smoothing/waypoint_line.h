// Lines that keep to the waypoints of a search, for when full smoothing is not
// wanted, or would not heed the zones.
#pragma once

#include <span>

#include "engine/search/search_options.h"
#include "engine/search/smoothing/smoothing_space.h"
#include "engine/world/tolls.h"

namespace airlane {

// The clear line through the cells' centres, or through `entries`: the points
// at which the search entered them. Where two of those do not see each other,
// it has points on the faces between them too.
Line ThroughWaypoints(const SmoothingSpace& space,
                      std::span<const VoxelBox> corridor,
                      std::span<const GridPoint> entries, Waypoints waypoints);

// Flies from each point past those that it can skip at no cost.
void SkipWaypoints(const SmoothingSpace& space, const Tolls& zone_costs,
                   Line& line);

// Also moves, adds and drops points, for as long as that lowers the cost.
void MinimizeCost(const SmoothingSpace& space, const Tolls& zone_costs,
                  Line& line);

}  // namespace airlane
