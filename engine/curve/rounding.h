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
// A taut line has no room inside its corners. So an arc is lifted outward, at
// most until it passes through the corner, and the legs go with it, like a belt
// round a pulley.
//
// For an agent with a least speed, it ends at the first stop. It returns the
// anchors that are then left, from that one on.
Anchors Round(const Airspace& airspace, const FlightLimits& limits,
              Anchors anchors, Track& track);

}  // namespace airlane
