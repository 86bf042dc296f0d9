// Safe-interval path planning (Phillips and Likhachev, 2011) on a Roadmap.
//
// A state is a place, and an interval of time in which no body comes there.
// Only the first arrival in an interval matters, since the flyer can wait.
// Intervals are found as the search needs them, so a looped schedule is never
// unrolled.
#pragma once

#include <vector>

#include "engine/curve/airspace.h"
#include "engine/search/path.h"
#include "engine/world/hazards.h"

namespace airlane {

struct TimedWay {
  std::vector<Vec3> points;  // Two or more.
  std::vector<double> times;
  std::vector<uint32_t> via_indices;
  uint32_t expansions = 0;

  // Null if the way reaches the end of the plain path.
  const ScheduledBody* blocker = nullptr;
};

// `first` is the first body that `plain` meets, after its start. A way that
// stops short ends where the flyer can stay for good, if there is such a place.
TimedWay FindSafeWay(const Airspace& airspace, const Hazards& hazards,
                     const Path& plain, const Departure& departure,
                     const Encounter& first, uint32_t budget);

}  // namespace airlane
