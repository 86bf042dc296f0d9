#include "engine/agents/ferry.h"

#include "engine/avoidance/braking.h"
#include "engine/octree/sight.h"

namespace airlane {
namespace {

// An agent leaves a ship only this many times farther out than it boards.
constexpr double kHysteresis = 1.5;

bool Holds(const Part& ship, const Vec3& point, double margin) {
  return ship.map->level_bounds().Grown(margin).Contains(
      ship.placement.ToLocal(point));
}

// The ship that the agent's order leads into, or null.
const Part* Destination(const Navigator& navigator,
                        const SolidTable<Part>& ships) {
  if (navigator.follow() == nullptr) return ships.Find(navigator.order().part);
  const Part* found = nullptr;
  const Vec3& goal = navigator.goal();
  ships.ForEachIn({goal, goal}, [&](const Part& ship) {
    if (Holds(ship, goal, 0)) found = &ship;
  });
  return found;
}

}  // namespace

bool Ferry::Begin(const StepContext& step) {
  still_ = nullptr;
  if (now_.size() == 0 && !step.snapshot.has_ships()) return false;
  before_ = std::exchange(now_, step.snapshot.alterations().ships);
  seconds_ = step.seconds;
  still_ = step.snapshot.WithShipsDrawn({}, NeverInterrupt).value();
  return true;
}

const RigidFrame& Ferry::Before(const Part& part) const {
  const Part* old = before_.Find(part.name);
  return (old == nullptr ? part : *old).placement;
}

// A ship that clips a cliff must not take its passengers through that.
bool Ferry::MayCarry(const Mover& mover, const Vec3& to) const {
  const Map& map = still_->map();
  const Octree* tree = TreeFor(*still_, mover.walls.radius);
  const Vec3 lift = mover.walls.up() * (mover.height / 2);
  if (tree != nullptr &&
      InSight(*tree, map.grid().ToGrid(mover.position + lift),
              map.grid().ToGrid(to + lift))) {
    return true;
  }
  SweepProbe probe(
      mover.position + lift, to + lift,
      mover.walls.radius + map.level().triangle_error + mover.walls.skin(),
      SweepProbe::Overlap::kMayBeLeft);
  probe.TryOutside(map.grid().bounds());
  map.Examine(probe);
  return !probe.found();
}

const Part* Ferry::ShipRound(const Mover& mover, const Passage& passage,
                             const Part* bound_for,
                             const Snapshot& snapshot) const {
  const double margin =
      2 * mover.radius + mover.height + mover.max_speed * seconds_;
  const auto margin_of = [&](const Part& ship) {
    if (&ship != bound_for || mover.is_walker()) return margin;
    const double closing =
        mover.max_speed + glm::length(VelocityAt(ship, ship.bounds().center()));
    return margin + Braking(Braking::kShare * mover.max_acceleration, seconds_)
                        .DistanceAt(closing);
  };
  const Part* own = snapshot.alterations().ships.Find(passage.ship);
  if (own != nullptr && Holds(*own, mover.position, 0)) return own;

  // A ship that has moved by more than its own size was teleported, and sweeps
  // nobody up.
  const Part* met = nullptr;
  const auto is_near = [&](const Aabb& box) {
    return box.Grown(margin + glm::length(box.size())).Contains(mover.position);
  };
  snapshot.alterations().ships.ForEachWhere(is_near, [&](const Part& ship) {
    const Aabb& box = ship.map->level_bounds();
    const Vec3 now = ship.placement.ToLocal(mover.position);
    const Vec3 then = passage.is_fresh || &ship == own
                          ? now
                          : Before(ship).ToLocal(mover.position);
    if (glm::distance(then, now) <= glm::length(box.size()) &&
        box.Grown(margin).IsCrossedBy(then, now)) {
      met = &ship;
    }
  });
  if (met != nullptr) return met;
  if (own != nullptr &&
      Holds(*own, mover.position, kHysteresis * margin_of(*own))) {
    return own;
  }
  return bound_for != nullptr &&
                 Holds(*bound_for, mover.position, margin_of(*bound_for))
             ? bound_for
             : nullptr;
}

glm::dmat3 Ferry::Carry(Mover& mover, Navigator& navigator, Passage& passage,
                        const StepContext& step) const {
  const SolidTable<Part>& ships = step.snapshot.alterations().ships;
  const Vec3 began = mover.position;
  glm::dmat3 turn(1);
  const auto move_with = [&](const Part& ship) {
    const RigidFrame& from = Before(ship);
    if (passage.is_fresh || from.pose() == ship.placement.pose()) return true;
    const Vec3 to = ship.placement.Carry(from, mover.position);
    // What a teleport passes on its way does not matter.
    const bool is_teleport = glm::distance(mover.position, to) >
                             glm::length(ship.map->level_bounds().size());
    if (!is_teleport && !MayCarry(mover, to)) return false;
    turn = ship.placement.axes() * glm::transpose(from.axes());
    mover.position = to;
    mover.velocity = turn * mover.velocity;
    navigator.Carry(from, ship.placement);
    return true;
  };
  const Part* old = ships.Find(passage.ship);
  const bool has_moved_on = old == nullptr || move_with(*old);
  const Part* bound_for = Destination(navigator, ships);
  const Part* ship = ShipRound(mover, passage, bound_for, step.snapshot);
  if (old == nullptr && ship != nullptr) move_with(*ship);

  const Vec3 frame = ship == nullptr || !has_moved_on
                         ? Vec3(0)
                         : VelocityAt(*ship, mover.position);
  if (ship != old || (ship == nullptr && !passage.ship.empty())) {
    // An agent that is put aboard at rest is at rest in the ship.
    if (!passage.is_fresh || mover.velocity != Vec3(0)) {
      mover.velocity += mover.frame_velocity - frame;
    }
    if (mover.is_walker()) {
      mover.velocity -=
          mover.walls.up() * glm::dot(mover.velocity, mover.walls.up());
    }
    passage.ship = ship == nullptr ? "" : ship->name;
    navigator.Reconsider();
  }
  mover.frame_velocity = frame;
  const Part* own = ship != nullptr ? ship : bound_for;
  mover.own_ship = own == nullptr ? nullptr : &own->solid;
  passage.carried = mover.position - began;
  return turn;
}

}  // namespace airlane
