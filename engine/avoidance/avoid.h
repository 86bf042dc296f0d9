// Local avoidance in three dimensions, by optimal reciprocal collision
// avoidance (ORCA: van den Berg, Guy, Lin and Manocha, 2011). Call it once a
// tick for a whole swarm. World units and seconds.
//
//   Swarm swarm{.time_step = 1.0 / 30};
//   swarm.agents.push_back({.position = here, .preferred_velocity = wanted,
//                           .radius = 0.5, .max_speed = 8});
//   auto velocities = Avoid(*world.snapshot(), swarm);
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "engine/avoidance/swarm.h"
#include "engine/base/interrupt.h"

namespace airlane {

class Snapshot;

// Returns a velocity for each agent, in order, near its preferred one. If they
// all fly those velocities for the time step, no two come to overlap, and none
// comes within its radius of the level, the bounds, an obstacle or a forbidden
// zone. An agent that is already too near gets no nearer. Bodies are avoided
// too, but may run into an agent.
//
// Any thread may call it. Fails with INVALID_ARGUMENT or CANCELLED.
absl::StatusOr<std::vector<Vec3>> Avoid(const Snapshot& snapshot,
                                        const Swarm& swarm,
                                        Interrupt interrupt = NeverInterrupt);

}  // namespace airlane
