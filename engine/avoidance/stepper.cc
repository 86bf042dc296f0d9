#include "engine/avoidance/stepper.h"

#include "engine/avoidance/right_of_way.h"

namespace airlane {
namespace {

// How many walls an agent may slide along at once. At one more, it brakes.
constexpr int kMostWalls = 4;

// A walker's velocity is level.
Vec3 InItsPlane(const Mover& mover, const Vec3& vector) {
  if (!mover.is_walker()) return vector;
  const Vec3 up = mover.walls.up();
  return vector - up * glm::dot(vector, up);
}

Vec3 Slowed(const Vec3& velocity, double change) {
  return velocity - ClampLength(velocity, change);
}

// Paths lead through bodies, so an agent that meets one squarely makes for its
// edge, unless it is bound for that body.
Vec3 RoundBody(const Mover& mover, const Vec3& wish, const Contact& wall) {
  const Aabb& bounds = wall.body->solid.bounds();
  const Vec3 heading = UnitOrZero(wish);
  if (glm::dot(heading, wall.normal) > -0.5 ||
      (mover.goal && bounds.Grown(mover.radius).Contains(*mover.goal))) {
    return wish;
  }
  Vec3 outward = InItsPlane(mover, mover.position - bounds.center());
  outward -= heading * glm::dot(outward, heading);
  const bool is_central =
      glm::length(outward) < 1e-6 * MaxComponent(bounds.size());
  return UnitOrZero(heading + 2.0 * (is_central ? Across(heading)
                                                : UnitOrZero(outward))) *
         glm::length(wish);
}

}  // namespace

bool Stepper::Step(std::span<Mover> movers, const MovingSolids& solids,
                   double seconds, Interrupt interrupt) {
  now_ += seconds;
  claims_.Reset(movers, seconds);
  const RightOfWay rules(movers, now_, seconds);
  for (size_t done = 0; const uint32_t agent : claims_.order()) {
    if (done++ % 32 == 0 && interrupt()) return false;
    Mover& mover = movers[agent];
    mover.met_wall = false;
    if (mover.is_aircraft) continue;
    if (mover.max_speed == 0) {
      mover.velocity = Vec3(0);
      continue;
    }
    const std::span<const Neighbour> neighbours = claims_.NeighboursOf(agent);
    Vec3 wish = ClampLength(
        InItsPlane(mover, rules.Adjust(mover, neighbours, mover.wish)),
        mover.max_speed);
    wish = solids.Dodge(mover, wish);
    const Choice choice = Choose(mover, neighbours, wish, seconds);

    const Braking braking(Braking::kShare * mover.max_acceleration, seconds);
    const double full = LengthSquared(wish);
    rules.Negotiate(mover, neighbours, braking.StopOf(wish),
                    full > 0 ? glm::dot(choice.goal, wish) / full : 1);
    mover.velocity = choice.velocity;
    claims_.Set(agent, braking.StopOf(choice.velocity));
  }
  return true;
}

// A claim is a segment from the agent, so it is on the right side of a plane if
// its end is. That makes every constraint linear in the end, and any blend of
// two allowed ends is allowed too.
Stepper::Choice Stepper::Choose(Mover& mover,
                                std::span<const Neighbour> neighbours,
                                Vec3 wish, double seconds) {
  const Vec3& velocity = mover.velocity;
  if (wish == Vec3(0) && velocity == Vec3(0)) return {wish, wish};
  const double most_change = mover.max_acceleration * seconds;
  const Choice emergency_stop{Slowed(velocity, most_change), Vec3(0)};
  const Braking braking(Braking::kShare * mover.max_acceleration, seconds);
  const double reach = braking.DistanceAt(mover.max_speed);
  const auto limit = [&](const Vec3& toward, double room) {
    const Vec3 level = InItsPlane(mover, toward);
    const double length = mover.is_walker() ? glm::length(level) : 1;
    if (room < reach * length) {
      solver_.Require({-level / length, -room / length});
    }
  };
  solver_.Reset(reach);
  for (const Neighbour& each : neighbours) {
    if (each.kind == Neighbour::Kind::kOnCollisionCourse) return emergency_stop;
    limit(each.toward, each.room);
  }

  const Vec3 braked = Slowed(velocity, Braking::kShare * most_change);
  const Vec3 safe_stop = braking.StopOf(braked);
  Choice choice = emergency_stop;
  for (int walls = 0; walls <= kMostWalls; ++walls) {
    choice.goal = braking.VelocityFor(solver_.Solve(braking.StopOf(wish)));
    // The second solve repairs what the limit on acceleration has broken.
    const Vec3 nearer = velocity + ClampLength(choice.goal - velocity,
                                               most_change * (1 - 1e-9));
    const Vec3 best_stop = solver_.Solve(braking.StopOf(nearer));
    choice.velocity = braked;
    for (const double share : {1.0, 0.85, 0.6, 0.3, 0.1}) {
      const Vec3 blend =
          braking.VelocityFor(safe_stop + (best_stop - safe_stop) * share);
      if (LengthSquared(blend - velocity) > most_change * most_change) continue;
      choice.velocity = blend;
      break;
    }

    const Vec3 stop = braking.StopOf(choice.velocity);
    if (stop == Vec3(0)) return choice;
    const std::optional<Contact> wall =
        mover.walls.Sweep(mover.position, mover.position + stop);
    if (!wall) return choice;
    if (wall->body != nullptr && !mover.met_wall) {
      wish = RoundBody(mover, wish, *wall);
    }
    mover.met_wall = true;
    // An extra skin, or else a slight tilt away, lets the next sweep pass.
    const Vec3 heading = UnitOrZero(stop);
    const double closing = -glm::dot(heading, wall->normal);
    const double room = wall->distance * closing - mover.walls.skin();
    const Vec3 along = UnitOrZero(heading + wall->normal * closing);
    limit(room > 0 ? -wall->normal : UnitOrZero(along * 1e-3 - wall->normal),
          std::max(0.0, room));
  }
  return {emergency_stop.velocity, choice.goal};
}

}  // namespace airlane
