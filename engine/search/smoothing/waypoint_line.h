// Builds and improves a line through a search's own waypoints. It is used
// instead of StringPuller when a request turns full smoothing off, or has zone
// costs, which StringPuller ignores.
#pragma once

#include <span>

#include "engine/search/search_options.h"
#include "engine/search/smoothing/smoothing_space.h"
#include "engine/world/zone_costs.h"

namespace airlane {

// A clear line through the cells' centres, or through `entries`, the points at
// which the search entered the cells. Where two waypoints have no line of
// sight, it adds points on the faces between them.
Line ThroughWaypoints(const SmoothingSpace& space,
                      std::span<const VoxelBox> corridor,
                      std::span<const GridPoint> entries, Waypoints waypoints);

// Removes the waypoints that can be skipped without raising the cost.
void SkipWaypoints(const SmoothingSpace& space, const ZoneCosts& zone_costs,
                   Line& line);

// Moves, adds and removes points for as long as that lowers the line's cost.
void MinimizeCost(const SmoothingSpace& space, const ZoneCosts& zone_costs,
                  Line& line);

}  // namespace airlane
