// Measures any-angle distances over a skeleton, for the landmarks. It is
// Dijkstra's search, but as in Theta*, each hub passes the last bend of its
// route on to the neighbours that can see that bend. Summing the steps from
// centre to centre would measure a staircase instead.
#pragma once

#include <span>
#include <vector>

#include "engine/graph/skeleton.h"

namespace airlane {

// The last bend of the route from a source to a hub.
struct Arrival {
  // The length of the route from the source, through the bend, to `point`.
  float DistanceTo(const glm::vec3& point) const {
    return to_bend + glm::distance(bend, point);
  }

  glm::vec3 bend{0};
  float to_bend = 0;  // The length of the route from the source to `bend`.
};

// Returns how each hub is reached from the centre of the nearest source. If
// `interrupt` returns true, the result is incomplete.
std::vector<Arrival> SpreadWavefront(const Skeleton& skeleton,
                                     std::span<const HubId> sources,
                                     Interrupt interrupt);

}  // namespace airlane
