#pragma once

#include <cstdint>
#include <vector>

#include "engine/curve/airspace.h"
#include "engine/curve/curve.h"
#include "engine/curve/track.h"

namespace airlane {

// A point of a polyline that is to be rounded.
struct Anchor {
  GridPoint point{0};
  uint32_t vias = 0;  // A curve passes through those that are via points.

  // It is not lifted, so the leg from a lead-in keeps its direction.
  bool pinned = false;
};
using Anchors = std::vector<Anchor>;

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
