// Traces a straight line over the ground, like Detour's raycast.
#pragma once

#include "engine/surface/ground.h"

namespace airlane {

inline size_t SideOf(int axis, bool is_high) {
  return static_cast<size_t>(axis) + (is_high ? 0 : 2);
}

// Whether the walker could also pass on the other side of a corner: from
// `stance`, first to `aside` and then `onward`, to arrive beside `next`.
inline bool CanPassCorner(const Ground& ground, Stance stance, Stance next,
                          size_t aside, size_t onward) {
  return ground.Step(stance, aside) && ground.Step(stance, onward) &&
         ground.Step(next, aside) && stance.cell == next.cell;
}

// Follows a straight line in the plan from cell to joined cell, moving `stance`
// along, and returns whether it reaches the end. The line must keep `clearance`
// voxels from the corners of unwalkable cells.
//
// Calls visit(stance, enter, leave) for each cell, with the fractions of the
// line at which it enters and leaves the cell.
template <typename Visit>
bool TraceLine(const Ground& ground, Stance& stance, const PlanPoint& from,
               const PlanPoint& to, double clearance, Visit visit) {
  const PlanPoint delta = to - from;
  const PlanPoint inverse = 1.0 / delta;
  const Column last = ColumnAt(to);
  const auto exit_along = [&](int axis) {
    if (stance.column[axis] == last[axis]) return kInfinity;
    const int line = stance.column[axis] + (delta[axis] > 0 ? 1 : 0);
    return (line - from[axis]) * inverse[axis];
  };
  double entered = 0;
  for (PlanPoint exits(exit_along(0), exit_along(1)); stance.column != last;) {
    const int axis = exits.x <= exits.y ? 0 : 1;
    const int other = 1 - axis;
    const double left = exits[axis];
    visit(stance, entered, left);
    entered = left;

    const auto side = SideOf(axis, delta[axis] > 0);
    const Stance before = stance;
    if (!ground.Step(stance, side)) return false;
    const double within =
        from[other] + delta[other] * left - stance.column[other];
    if (clearance > 0 && std::abs(within - 0.5) > 0.5 - clearance &&
        !CanPassCorner(ground, before, stance, SideOf(other, within > 0.5),
                       side)) {
      return false;
    }
    exits[axis] = exit_along(axis);
  }
  visit(stance, entered, 1.0);
  return true;
}

}  // namespace airlane
