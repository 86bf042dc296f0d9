// What the worlds of a swarm have in common.
#pragma once

#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "engine/base/invariant.h"
#include "engine/geometry/vec.h"
#include "engine/search/path.h"

namespace airlane {

// A spherical obstacle that loops around a point. Its position depends only on
// the tick, so a path can be checked against the tick that it was found in.
struct OrbitingObstacle {
  std::string name;
  double radius = 0;
  Vec3 center{0};
  Vec3 amplitude{0};
  Vec3 frequency{0};  // In radians a tick.

  Vec3 At(uint64_t tick) const {
    const Vec3 angle = frequency * static_cast<double>(tick + 1000);
    return center + amplitude * Vec3(std::sin(angle.x), std::sin(angle.y),
                                     std::sin(angle.z));
  }
};

struct SwarmScene {
  double voxel_size = 1;
  double agent_radius = 0;
  PathRequest query;  // Every request's settings, except start and goal.
  std::vector<Vec3> destinations;
  std::vector<OrbitingObstacle> orbiters{};

  const Vec3& RandomDestination(std::mt19937& random) const {
    AIRLANE_ASSERT(!destinations.empty());
    return destinations[random() % destinations.size()];
  }
};

}  // namespace airlane
