#include "engine/surface/taut_walk.h"

#include <algorithm>

#include "engine/surface/trace_line.h"

namespace airlane {
namespace {

constexpr size_t kCutsPerCorner = 3;
constexpr double kLeastGain = 1.0 / 16;  // What a cut must save, in voxels.

// Whether all four cells round the cell corner at this footing are walkable and
// joined, so that no wall or ledge forces a bend there.
bool IsOpenCorner(const Ground& ground, const Footing& corner) {
  const PlanPoint within =
      ground.axes().Flat(corner.point) - PlanPoint(corner.stance.column);
  const size_t onward = SideOf(0, within.x > 0.5);
  Stance next = corner.stance;
  return ground.Step(next, onward) &&
         CanPassCorner(ground, corner.stance, next, SideOf(1, within.y > 0.5),
                       onward);
}

}  // namespace

bool InSight(const Ground& ground, const Footing& from, const Footing& to) {
  Stance stance = from.stance;
  return TraceLine(ground, stance, ground.axes().Flat(from.point),
                   ground.axes().Flat(to.point), kWeld, [](auto&&...) {}) &&
         stance.cell == to.stance.cell;
}

const std::vector<Footing>& TautWalk::Pull(const Ground& ground,
                                           std::span<const Box> corridor,
                                           const Footing& start,
                                           const Footing& goal) {
  line_ = {start};
  ahead_ = {goal};
  AddCorners(ground, corridor, start, kInfinity);
  for (size_t cuts = kCutsPerCorner * ahead_.size(); ahead_.size() > 1;) {
    const Footing corner = ahead_.back();
    ahead_.pop_back();
    if (InSight(ground, line_.back(), ahead_.back())) continue;
    if (cuts == 0 || !IsOpenCorner(ground, corner) || !Cut(ground, corner)) {
      line_.push_back(corner);
      continue;
    }
    --cuts;
    if (line_.size() > 1) {  // The corner before may now be needless.
      ahead_.push_back(line_.back());
      line_.pop_back();
    }
  }
  line_.push_back(goal);
  return line_;
}

// Each gate adds one bar just before it and one just after, so that every
// corner lies inside a slab.
bool TautWalk::AddCorners(const Ground& ground, std::span<const Box> corridor,
                          const Footing& from, double longest) {
  funnels_.Begin(ground.axes().Flat(from.point));
  Funnels::Mouth mouth;
  for (size_t i = 1; i < corridor.size(); ++i) {
    const Gate& gate = ground.GateBetween(corridor[i - 1], corridor[i]);
    mouth = funnels_.Through(mouth, BarOf(gate, -kInset));
    mouth = funnels_.Through(mouth, BarOf(gate, kInset));
  }
  const Funnels::Corner end =
      funnels_.Reach(mouth, ground.axes().Flat(ahead_.back().point));
  if (end.distance > longest) return false;
  for (uint32_t at = end.before; at != 0; at = funnels_.corner(at).before) {
    // The first slab has corners 1 and 2, and each later one the next four.
    ahead_.push_back(
        ground.FootingIn(corridor[(at + 1) / 4], funnels_.corner(at).point));
  }
  return true;
}

// Traces a line that passes inside the corner, by way of a point on the next
// segment, and uses the slabs under that line as a new corridor.
bool TautWalk::Cut(const Ground& ground, const Footing& corner) {
  const PlanPoint from = ground.axes().Flat(line_.back().point);
  const PlanPoint via = ground.axes().Flat(corner.point);
  const PlanPoint to = ground.axes().Flat(ahead_.back().point);
  const auto take_slab = [&](const Stance& stance, double /*enter*/,
                             double /*leave*/) {
    const Box& slab = stance.slab().box;
    const auto known =
        std::find_if(shortcut_.rbegin(), shortcut_.rend(),
                     [&](const Box& each) { return each.key() == slab.key(); });
    if (known == shortcut_.rend()) return shortcut_.push_back(slab);
    shortcut_.erase(known.base(), shortcut_.end());
  };
  for (const double share : {0.5, 0.125, 0.03125}) {
    const PlanPoint beyond = via + (to - via) * share;
    Stance stance = line_.back().stance;
    shortcut_.clear();
    if (TraceLine(ground, stance, from, beyond, 0, take_slab) &&
        TraceLine(ground, stance, beyond, to, 0, take_slab) &&
        stance.cell == ahead_.back().stance.cell) {
      return AddCorners(
          ground, shortcut_, line_.back(),
          glm::distance(from, via) + glm::distance(via, to) - kLeastGain);
    }
  }
  return false;
}

}  // namespace airlane
