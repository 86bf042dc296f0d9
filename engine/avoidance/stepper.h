// One step of local avoidance. For each agent in turn, it bends the wish to get
// out of the way of moving solids (moving_solids.h) and to give way to other
// agents (right_of_way.h). It then takes the nearest velocity that is within
// the agent's limits, and whose claim (claims.h) is clear of walls and of the
// other claims. Safety depends on that last part alone.
#pragma once

#include <span>

#include "engine/avoidance/braking.h"
#include "engine/avoidance/claims.h"
#include "engine/avoidance/moving_solids.h"
#include "engine/avoidance/velocity_solver.h"
#include "engine/base/interrupt.h"

namespace airlane {

// One thread at a time.
class Stepper {
 public:
  // Sets each agent's velocity for the next `seconds`, and leaves its position
  // alone. If it is interrupted, it returns false, and the agents that it has
  // not reached keep their old velocities.
  bool Step(std::span<Mover> movers, const MovingSolids& solids, double seconds,
            Interrupt interrupt);

  // As of the end of the last step. The result lasts until the next call.
  std::span<const Neighbour> NeighboursOf(uint32_t agent) {
    return claims_.NeighboursOf(agent);
  }
  std::span<const uint32_t> IndicesNear(size_t agent) const {
    return claims_.IndicesNear(agent);
  }

 private:
  struct Choice {
    Vec3 velocity;
    Vec3 goal;  // What it would take if it could change its velocity at once.
  };

  Choice Choose(Mover& mover, std::span<const Neighbour> neighbours, Vec3 wish,
                double seconds);

  double now_ = 0;
  Claims claims_;
  VelocitySolver solver_;  // Its "velocities" are the ends of claims.
};

}  // namespace airlane
