// Carries agents with the moving parts that they are in.
//
// An agent boards a part when it comes within the box round its geometry, or
// earlier if it is bound for that part, so that it has room to match speeds.
// From then on its position and its corridor move with the part, and its
// velocity is relative to the part. To the rest of the step, the part is still.
#pragma once

#include "engine/agents/navigator.h"

namespace airlane {

// What a Ferry remembers of one agent.
struct Passage {
  std::string ship;      // Empty unless it is aboard.
  bool is_fresh = true;  // The game has put it here since the last step.
  Vec3 carried{0};       // How far the ship moved it on this step.
};

class Ferry {
 public:
  // Call it at the start of each step. Returns whether there is anything to do.
  bool Begin(const StepContext& step);

  // Then this moves one agent, and has it board or leave. Returns the turn that
  // it was given.
  glm::dmat3 Carry(Mover& mover, Navigator& navigator, Passage& passage,
                   const StepContext& step) const;

  // The velocity of a point that is fixed in a part.
  Vec3 VelocityAt(const Part& part, const Vec3& point) const {
    return (point - Before(part).Carry(part.placement, point)) / seconds_;
  }

 private:
  const RigidFrame& Before(const Part& part) const;
  const Part* ShipRound(const Mover& mover, const Passage& passage,
                        const Part* bound_for, const Snapshot& snapshot) const;
  bool MayCarry(const Mover& mover, const Vec3& to) const;

  SolidTable<Part> before_;
  SolidTable<Part> now_;
  SnapshotPtr still_;  // The snapshot without its ships.
  double seconds_ = 1;
};

}  // namespace airlane
