// The simplest way to follow a path, for simulated agents.
#pragma once

#include <vector>

#include "engine/geometry/vec.h"

namespace airlane {

// Moves `position` up to `left` world units along the waypoints in `ahead`, and
// removes those that it reaches. The next waypoint is the last in `ahead`.
inline void FlyAlong(std::vector<Vec3>& ahead, double left, Vec3& position) {
  for (; !ahead.empty(); ahead.pop_back()) {
    const double distance = glm::distance(position, ahead.back());
    if (distance > left) {
      position += (ahead.back() - position) * (left / distance);
      return;
    }
    position = ahead.back();
    left -= distance;
  }
}

}  // namespace airlane
