// Prepares a polyline for rounding.
#pragma once

#include "engine/curve/airspace.h"
#include "engine/curve/anchors.h"

namespace airlane {

// A taut line wraps around an edge in many small corners, which are too close
// together for arcs of `wanted_radius`. This merges pairs of them, the most
// crowded first.
void MergeCrowded(const Airspace& airspace, double wanted_radius,
                  Anchors& anchors);

}  // namespace airlane
