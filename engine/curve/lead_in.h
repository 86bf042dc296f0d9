// Lead-ins: the manoeuvres by which an agent that is already moving gets onto a
// path. All lengths are in voxels.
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
  double speed = 0;  // The highest speed at the exit.
  size_t aim = 0;    // The anchor that the exit points at.

  // Lower is better: whether it stops needlessly, then the time to the goal.
  std::pair<bool, double> rank{};
};

// The lead-ins that leave the agent pointing at one of the first few anchors,
// best first. They have not been tested for collisions.
std::vector<LeadIn> LeadInsTo(const Anchors& anchors, const Heading& heading,
                              double speed, const FlightLimits& limits);

// Fallbacks for when no lead-in is clear: braking straight ahead, and swerves
// to each side. Their `aim` is not set.
std::vector<LeadIn> Evasions(const Heading& heading, double speed,
                             const FlightLimits& limits);

}  // namespace airlane
