// Who goes first when agents are in each other's way. Claims alone would leave
// two crowds face to face in a doorway for ever.
//
// An agent that is held up takes a ticket, which is the time. Agents that queue
// in one direction share the earliest of their tickets, so they pass as one
// group. An agent pushes aside any of lower rank that blocks it, and lends that
// agent its rank, so that it can push in turn (Okumura and others, "Priority
// Inheritance with Backtracking", 2019). In a tunnel, the only way aside is
// back out.
//
// All this changes only what agents wish for, so it cannot make a step unsafe.
#pragma once

#include <span>

#include "engine/avoidance/claims.h"

namespace airlane {

class RightOfWay {
 public:
  // `now` is the time of this step, which lasts `seconds`.
  RightOfWay(std::span<Mover> movers, double now, double seconds)
      : movers_(movers), now_(now), seconds_(seconds) {}

  // Bends a wish so as to part from overlapping agents, to give way, and to
  // pass others without braking.
  Vec3 Adjust(Mover& mover, std::span<const Neighbour> neighbours,
              Vec3 wish) const;

  // Updates the queue. The agent wished for a claim that reaches `stop`, and
  // got the share `made` of that speed.
  void Negotiate(Mover& mover, std::span<const Neighbour> neighbours,
                 const Vec3& stop, double made) const;

 private:
  bool HasLoan(const Mover& mover) const {
    return now_ < mover.queue.lent_until;
  }
  bool IsPushed(const Mover& mover) const {
    return HasLoan(mover) && mover.queue.push != Vec3(0);
  }
  bool IsTimeToStepBack() const;
  Rank RankOf(const Mover& mover) const;
  Vec3 Swerve(const Mover& mover, std::span<const Neighbour> neighbours,
              const Vec3& wish) const;
  void Meet(Mover& mover, const Neighbour& blocker, const Vec3& heading) const;

  std::span<Mover> movers_;
  double now_;
  double seconds_;
};

}  // namespace airlane
