#include "engine/avoidance/avoid.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "engine/avoidance/neighbourhood.h"
#include "engine/avoidance/stepper.h"
#include "engine/avoidance/velocity_solver.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "engine/search/planning/access_check.h"

namespace airlane {
namespace {

constexpr double kDefaultHorizon = 2;
constexpr size_t kDefaultNeighbours = 8;

absl::Status CheckAgent(const SwarmAgent& agent) {
  AIRLANE_RETURN_IF_ERROR(CheckPoint("position", agent.position));
  AIRLANE_RETURN_IF_ERROR(CheckPoint("velocity", agent.velocity));
  AIRLANE_RETURN_IF_ERROR(
      CheckPoint("preferred_velocity", agent.preferred_velocity));
  AIRLANE_RETURN_IF_ERROR(CheckPositive("radius", agent.radius));
  if (agent.max_acceleration != 0) {
    AIRLANE_RETURN_IF_ERROR(
        CheckRate("max_acceleration", agent.max_acceleration));
  }
  return CheckNotNegative("max_speed", agent.max_speed);
}

absl::Status CheckSwarm(const Map& map, const Swarm& swarm) {
  if (swarm.agents.size() > limits::kSwarmAgents) {
    return absl::InvalidArgumentError(
        absl::StrCat("a swarm may have at most ", limits::kSwarmAgents,
                     " agents, but has ", swarm.agents.size()));
  }
  if (swarm.neighbours > limits::kNeighbours) {
    return absl::InvalidArgumentError(
        absl::StrCat("neighbours may be at most ", limits::kNeighbours));
  }
  AIRLANE_RETURN_IF_ERROR(CheckRate("time_step", swarm.time_step));
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("delay", swarm.delay));
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("horizon", swarm.horizon));
  for (size_t i = 0; i < swarm.agents.size(); ++i) {
    if (const absl::Status status = CheckAgent(swarm.agents[i]); !status.ok()) {
      return InContext(absl::StrCat("agent ", i), status);
    }
  }
  AIRLANE_RETURN_IF_ERROR(CheckIgnore(swarm.ignore));
  return CheckRestrictions(map, swarm.forbidden_zones, swarm.altitude);
}

// Turns a blocked agent's preferred velocity to its right. `held_up` runs from
// 0 to 1, at which the agent heads slightly backwards. Each agent also climbs
// or dives by an amount of its own, which breaks up a crowd that flies at one
// height.
Vec3 Sidestep(const Vec3& wish, double held_up, size_t agent) {
  const double climb = (agent % 2 == 0 ? 1 : -1) *
                       (0.7 + static_cast<double>(agent * 21 % 55) / 55);
  const Vec3 right = Across(wish);
  return wish * (1 - 1.2 * held_up) +
         (right * glm::length(wish) + glm::cross(wish, right) * climb) *
             held_up;
}

// Bends the agents' wishes by ORCA, so that they pass each other smoothly. In a
// crowd, ORCA's half-spaces may leave no velocity, so they give way when they
// must. It is the Stepper that keeps agents apart.
class Orca {
 public:
  Orca(std::span<const Mover> movers, const Swarm& swarm)
      : movers_(movers),
        time_step_(swarm.time_step),
        horizon_(std::max(swarm.time_step,
                          swarm.horizon > 0 ? swarm.horizon : kDefaultHorizon)),
        wanted_(swarm.neighbours > 0 ? swarm.neighbours : kDefaultNeighbours),
        index_(movers.size(), [&](size_t i) {
          return Aabb{movers[i].position, movers[i].position}.Grown(
              movers[i].radius);
        }) {
    for (const Mover& mover : movers) {
      balls_.push_back({mover.position, mover.radius});
      fastest_ = std::max(fastest_, mover.max_speed);
    }
  }

  // The agents in spatial order, which suits the processor's caches.
  std::span<const uint32_t> order() const { return index_.order(); }

  Vec3 WishOf(size_t index) {
    const Mover& mover = movers_[index];
    if (mover.max_speed == 0) return Vec3(0);
    near_.Reset(mover.position, mover.radius,
                mover.radius + (mover.max_speed + fastest_) * horizon_,
                wanted_);
    index_.Descend(near_, [&](size_t i) {
      const double squared = LengthSquared(balls_[i].center - mover.position);
      const double reach = near_.reach() + balls_[i].radius;
      if (i != index && squared < reach * reach) {
        near_.Consider(std::sqrt(squared) - balls_[i].radius, i);
      }
    });
    solver_.Reset(mover.max_speed);
    near_.ForEachOfNearest([&](size_t i) {
      const Mover& other = movers_[i];
      if (other.position == mover.position) return;  // The Stepper parts them.
      solver_.Prefer(AvoidBall(mover.velocity, other.position - mover.position,
                               mover.velocity - other.velocity,
                               mover.radius + other.radius, horizon_,
                               time_step_, other.max_speed > 0 ? 0.5 : 1));
    });

    const Vec3 wish = ClampLength(mover.wish, mover.max_speed);
    const Vec3 velocity = solver_.Solve(wish);
    // Agents that meet head-on would only slow down and wait for each other.
    const double full = LengthSquared(wish);
    const double made = glm::dot(velocity, wish);
    if (made >= full / 2) return velocity;
    return solver_.Solve(
        Sidestep(wish, std::min(1.0, 1 - 2 * made / full), index));
  }

 private:
  struct Ball {
    Vec3 center;
    double radius;
  };

  const std::span<const Mover> movers_;
  const double time_step_;
  const double horizon_;
  const size_t wanted_;
  const BoundsIndex index_;
  std::vector<Ball> balls_;  // The agents, packed for the search.
  double fastest_ = 0;
  Neighbourhood near_;
  VelocitySolver solver_;
};

}  // namespace

absl::StatusOr<std::vector<Vec3>> Avoid(const Snapshot& snapshot,
                                        const Swarm& swarm,
                                        Interrupt interrupt) {
  AIRLANE_RETURN_IF_ERROR(CheckSwarm(snapshot.map(), swarm));
  const Access access{{}, swarm.ignore, swarm.forbidden_zones, swarm.altitude};
  OwnBodies own_bodies;
  std::vector<Mover> movers;
  movers.reserve(swarm.agents.size());
  for (const SwarmAgent& agent : swarm.agents) {
    if (!agent.body.empty()) ++own_bodies[agent.body];
    movers.push_back({.position = agent.position + agent.velocity * swarm.delay,
                      .velocity = agent.velocity,
                      .radius = agent.radius,
                      .max_speed = agent.max_speed,
                      .max_acceleration = agent.max_acceleration > 0
                                              ? agent.max_acceleration
                                              : kInfinity,
                      .seed = static_cast<uint32_t>(movers.size()),
                      .wish = agent.preferred_velocity,
                      .walls = {&snapshot, &access, &own_bodies, agent.radius,
                                TreeFor(snapshot, agent.radius)}});
  }

  const auto interrupted = [] {
    return absl::CancelledError("avoidance interrupted");
  };
  Orca orca(movers, swarm);
  for (size_t done = 0; const uint32_t agent : orca.order()) {
    if (done++ % 16 == 0 && interrupt()) return interrupted();
    movers[agent].wish = orca.WishOf(agent);
  }
  MovingSolids solids;
  solids.Update(snapshot, own_bodies, swarm.time_step, swarm.delay,
                snapshot.contents().clock.seconds + swarm.delay);
  if (!Stepper().Step(movers, solids, swarm.time_step, interrupt)) {
    return interrupted();
  }

  std::vector<Vec3> velocities;
  velocities.reserve(movers.size());
  for (const Mover& mover : movers) velocities.push_back(mover.velocity);
  return velocities;
}

}  // namespace airlane
