// How an agent that is already moving gets onto a path. All in voxels.
#pragma once

#include <utility>
#include <vector>

#include "engine/curve/anchors.h"
#include "engine/curve/curve.h"
#include "engine/curve/track.h"

namespace airlane {

// Brakes in a straight line, and then turns on one circle.
struct LeadIn {
  Track track;  // From the agent's position.
  Heading exit;
  double speed = 0;  // The most that it has at the exit.
  size_t aim = 0;    // The anchor that the exit points at.

  // Lower is better: whether it stops needlessly, then the time to the goal.
  std::pair<bool, double> rank{};
};

// Those that leave the agent pointing at an early anchor, the best first.
// None has been checked against the airspace.
std::vector<LeadIn> LeadInsTo(const Anchors& anchors, const Heading& heading,
                              double speed, const FlightLimits& limits);

// For when none of those will do: a stop, and swerves to each side. They have
// no aim.
std::vector<LeadIn> Evasions(const Heading& heading, double speed,
                             const FlightLimits& limits);

}  // namespace airlane
