// Rounds the corners of a polyline into circular arcs.
#pragma once

#include "engine/curve/airspace.h"
#include "engine/curve/anchors.h"
#include "engine/curve/curve.h"
#include "engine/curve/track.h"

namespace airlane {

// Continues `track` along a clear polyline that starts at its end, with each
// corner as round as the airspace allows. A corner that cannot have the least
// radius stays sharp, and is a stop. The limits are in voxels.
//
// A taut line has no room inside its corners. So an arc is moved outward
// ("lifted"), at most until it passes through the corner. The straight segments
// move with it, like a belt around a pulley.
void Round(const Airspace& airspace, const FlightLimits& limits,
           Anchors anchors, Track& track);

}  // namespace airlane
