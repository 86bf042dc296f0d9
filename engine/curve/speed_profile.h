#pragma once

#include <optional>
#include <vector>

#include "engine/curve/curve.h"
#include "engine/curve/track.h"

namespace airlane {

// The fastest speeds at the samples of a track with which turning and changing
// speed together never take more than the acceleration. It adds samples where a
// straight's speeding up ends, and where its braking begins. Returns nothing if
// `start_speed` is too high for what follows. All in voxels.
std::optional<std::vector<double>> PlanSpeeds(const FlightLimits& limits,
                                              double start_speed, Track& track);

}  // namespace airlane
