// Turns a planned track into the Curve of a reply.
#pragma once

#include "engine/bake/map.h"
#include "engine/curve/curve.h"
#include "engine/curve/flight_plan.h"

namespace airlane {

// Works out the times, the headings and the banks, in world units. The plan
// must have two or more samples.
Curve Describe(const Map& map, const CurveRequest& request,
               const FlightPlan& plan);

}  // namespace airlane
