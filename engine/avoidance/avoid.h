// Local avoidance in three dimensions, by optimal reciprocal collision
// avoidance (ORCA: van den Berg, Guy, Lin and Manocha, 2011). Call it once a
// tick for a whole swarm that the game steers. Agents (engine/agents/agent.h)
// need none of this. World units and seconds.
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
// zone. An agent that is already too near gets no nearer. One with a limit on
// its acceleration keeps that too, provided that it has flown what earlier
// calls gave it. Agents get out of the way of bodies and obstacles that have a
// velocity, where their limits allow.
//
// Any thread may call it. Fails with INVALID_ARGUMENT or CANCELLED.
absl::StatusOr<std::vector<Vec3>> Avoid(const Snapshot& snapshot,
                                        const Swarm& swarm,
                                        Interrupt interrupt = NeverInterrupt);

}  // namespace airlane
