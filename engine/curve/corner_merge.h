#pragma once

#include "engine/curve/airspace.h"
#include "engine/curve/anchors.h"

namespace airlane {

// A line wraps round an edge in many small corners, which leave each other no
// room for arcs. This merges them, the most crowded first.
void MergeCrowded(const Airspace& airspace, double wanted_radius,
                  Anchors& anchors);

}  // namespace airlane
