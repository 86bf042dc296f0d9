// Turns the flight that the search found into the samples of a curve.
#pragma once

#include "engine/curve/flight_plan.h"
#include "engine/search/aircraft/clearway.h"

namespace airlane {

// Replaces runs of short steps by Dubins curves that cost less. That changes
// the times, so `way` should have no hazards.
void Straighten(const Clearway& way, Flight& flight);

// States that are near enough together to be a curve's points. The first and
// the last are the flight's own.
Flight SamplesOf(std::span<const FlightState> flight, double turn_radius);

// The samples with their own speeds.
FlightPlan PlanOf(const Flight& samples);

}  // namespace airlane
