// What a caller asks of local avoidance. World units and seconds.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/world/access.h"

namespace airlane {

struct SwarmAgent {
  Vec3 position{0};
  Vec3 velocity{0};            // What it has now.
  Vec3 preferred_velocity{0};  // What it would take if it were alone.
  double radius = 0;           // Any, whatever the map's layers.
  double max_speed = 0;

  // The world's body that stands for this agent, if it has one. The swarm does
  // not avoid that body as well.
  std::string body{};
};

struct Swarm {
  std::vector<SwarmAgent> agents{};

  // How long the agents will fly the velocities that they get.
  double time_step = 0;

  // How far ahead they look for each other and for bodies. Zero means 2 s.
  double horizon = 0;

  // The nearest that each plans around. Zero means 8. It never runs into the
  // others either.
  uint32_t neighbours = 0;

  Ignore ignore{};
  Tags forbidden_zones{};
  AltitudeBand altitude{};
};

}  // namespace airlane
