// Plans the speed along a curve, with one backward and one forward pass.
#pragma once

#include <optional>
#include <vector>

#include "engine/curve/curve.h"
#include "engine/curve/track.h"

namespace airlane {

// The highest squared speed at one end of a step, if that at the other end is
// `known`. The turn's acceleration is computed at the faster end.
double MaxSquaredSpeed(double known, double length, double curvature,
                       double acceleration);

// The highest speed at each sample of a track, such that turning and changing
// speed together stay within the maximum acceleration. It adds samples to
// straight segments where speeding up ends and where braking begins. Returns
// nothing if `start_speed` is too high for what follows. Lengths are in voxels.
std::optional<std::vector<double>> PlanSpeeds(const FlightLimits& limits,
                                              double start_speed, Track& track);

}  // namespace airlane
