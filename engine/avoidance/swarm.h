// The input to Avoid(): see avoid.h for an example. These are plain values, in
// world units and seconds.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/world/access.h"

namespace airlane {

struct SwarmAgent {
  Vec3 position{0};
  Vec3 velocity{0};            // Its current velocity.
  Vec3 preferred_velocity{0};  // What it would take if it were alone.
  double radius = 0;           // It need not match any of the map's layers.
  double max_speed = 0;

  // The name of the world's body that represents this agent, if any. The swarm
  // then avoids only the agent, and not the body as well.
  std::string body{};

  // Zero means no limit.
  double max_acceleration = 0;
};

struct Swarm {
  std::vector<SwarmAgent> agents{};

  // How long the agents will fly the velocities that they get.
  double time_step = 0;

  // How far ahead they look for each other. Zero means 2 s.
  double horizon = 0;

  // How many of its nearest neighbours each agent plans around. Zero means 8.
  // An agent never runs into the remaining ones either.
  uint32_t neighbours = 0;

  Ignore ignore{};
  Tags forbidden_zones{};
  AltitudeBand altitude{};

  // For how many more seconds the agents will fly their current velocities. A
  // game that applies each answer on the next tick sets this to the time step.
  double delay = 0;
};

}  // namespace airlane
