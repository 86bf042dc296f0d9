// Spreads any-angle distances over a skeleton. Each hub hands its last bend on
// to the neighbours that can see it. Summing steps from centre to centre would
// measure a staircase instead.
#pragma once

#include <span>
#include <vector>

#include "engine/graph/skeleton.h"

namespace airlane {

// The last bend on the way to a hub.
struct Arrival {
  float DistanceTo(const glm::vec3& point) const {
    return to_bend + glm::distance(bend, point);
  }

  glm::vec3 bend{0};
  float to_bend = 0;
};

// Returns how each hub is reached from the centre of the nearest source. Once
// `interrupt` fires, some are missing.
std::vector<Arrival> SpreadWavefront(const Skeleton& skeleton,
                                     std::span<const HubId> sources,
                                     Interrupt interrupt);

}  // namespace airlane
