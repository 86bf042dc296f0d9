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

// A spherical obstacle that loops round a spot. Where it is depends on the tick
// alone, so a path can be checked against the tick that it was found in.
struct Orbiter {
  std::string name;
  double radius = 0;
  Vec3 center{0};
  Vec3 reach{0};
  Vec3 pace{0};  // In radians a tick.

  Vec3 At(uint64_t tick) const {
    const Vec3 angle = pace * static_cast<double>(tick + 1000);
    return center + reach * Vec3(std::sin(angle.x), std::sin(angle.y),
                                 std::sin(angle.z));
  }
};

struct SwarmScene {
  double voxel_size = 1;
  double agent_radius = 0;
  PathRequest query;  // All but its ends.
  std::vector<Vec3> spots;
  std::vector<Orbiter> orbiters{};

  const Vec3& RandomSpot(std::mt19937& random) const {
    AIRLANE_ASSERT(!spots.empty());
    return spots[random() % spots.size()];
  }
};

}  // namespace airlane
