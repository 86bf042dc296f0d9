#include "engine/avoidance/avoid.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "engine/avoidance/neighbourhood.h"
#include "engine/avoidance/velocity_solver.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "engine/octree/sight.h"
#include "engine/search/planning/access_check.h"
#include "engine/world/altitude.h"
#include "engine/world/barriers.h"

namespace airlane {
namespace {

constexpr double kDefaultHorizon = 2;
constexpr size_t kDefaultNeighbours = 8;

// An agent closes on a wall no faster than would take it there in this many
// steps, so it eases off rather than stops dead.
constexpr double kStepsToWall = 2;

// How many walls an agent may slide along at once. At one more, it stops short.
constexpr int kMostWalls = 5;

absl::Status CheckAgent(const SwarmAgent& agent) {
  AIRLANE_RETURN_IF_ERROR(CheckPoint("position", agent.position));
  AIRLANE_RETURN_IF_ERROR(CheckPoint("velocity", agent.velocity));
  AIRLANE_RETURN_IF_ERROR(
      CheckPoint("preferred_velocity", agent.preferred_velocity));
  AIRLANE_RETURN_IF_ERROR(CheckPositive("radius", agent.radius));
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
  AIRLANE_RETURN_IF_ERROR(CheckPositive("time_step", swarm.time_step));
  if (swarm.time_step < limits::kMinRate) {
    return absl::InvalidArgumentError(
        absl::StrCat("time_step must be at least ", limits::kMinRate));
  }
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

// Works out the agents' velocities, one at a time. In a crowd, ORCA's
// half-spaces may leave no velocity, so they are soft constraints. The hard
// constraint that keeps agents apart is that each may use only half of the gap
// to another in one step. Standing still always satisfies that.
class Avoider {
 public:
  Avoider(const Snapshot& snapshot, const Swarm& swarm)
      : snapshot_(snapshot),
        swarm_(swarm),
        horizon_(std::max(swarm.time_step,
                          swarm.horizon > 0 ? swarm.horizon : kDefaultHorizon)),
        wanted_(swarm.neighbours > 0 ? swarm.neighbours : kDefaultNeighbours),
        barriers_{snapshot, swarm.ignore, swarm.forbidden_zones},
        band_(InWorld(snapshot.map(), swarm.altitude)),
        index_(swarm.agents.size(), [&](size_t i) {
          const SwarmAgent& agent = swarm.agents[i];
          return Aabb{agent.position, agent.position}.Grown(agent.radius);
        }) {
    for (const SwarmAgent& agent : swarm.agents) {
      balls_.push_back({agent.position, agent.radius});
      fastest_ = std::max(fastest_, agent.max_speed);
      if (!agent.body.empty()) own_bodies_.insert(agent.body);
    }
    snapshot.contents().bodies.ForEach([&](const Body& body) {
      if (!IsForeign(body)) return;
      has_bodies_ = true;
      fastest_ = std::max(fastest_, glm::length(body.velocity));
    });
  }

  // The agents in spatial order. Consecutive ones read much the same data,
  // which suits the processor's caches.
  std::span<const uint32_t> order() const { return index_.order(); }

  Vec3 VelocityOf(size_t index) {
    const SwarmAgent& agent = swarm_.agents[index];
    if (agent.max_speed == 0) return Vec3(0);
    solver_.Reset(agent.max_speed);
    AvoidAgents(index);
    if (has_bodies_) AvoidBodies(agent);

    Vec3 wish = ClampLength(agent.preferred_velocity, agent.max_speed);
    Vec3 velocity = solver_.Solve(wish);
    // Agents that meet head-on would only slow down and wait for each other.
    if (const double full = LengthSquared(wish),
        made = glm::dot(velocity, wish);
        made < full / 2) {
      wish = Sidestep(wish, std::min(1.0, 1 - 2 * made / full), index);
      velocity = solver_.Solve(wish);
    }
    return KeptOffWalls(agent, wish, velocity);
  }

 private:
  struct Ball {
    Vec3 center;
    double radius;
  };

  // Whether the swarm must avoid this body.
  bool IsForeign(const Body& body) const {
    return !own_bodies_.contains(body.name) &&
           !swarm_.ignore.Covers(body.name, body.tags);
  }

  void ResetNeighbours(const SwarmAgent& agent) {
    near_.Reset(
        agent.position, agent.radius + 2 * agent.max_speed * swarm_.time_step,
        agent.radius + (agent.max_speed + fastest_) * horizon_, wanted_);
  }

  void AvoidAgents(size_t index) {
    const SwarmAgent& agent = swarm_.agents[index];
    ResetNeighbours(agent);
    index_.Descend(near_, [&](size_t i) {
      const double squared = LengthSquared(balls_[i].center - agent.position);
      const double reach = near_.reach() + balls_[i].radius;
      if (i != index && squared < reach * reach) {
        near_.Consider(std::sqrt(squared) - balls_[i].radius, i);
      }
    });
    const auto offset_to = [&](size_t i) {
      const Vec3 offset = balls_[i].center - agent.position;
      // Two agents at exactly the same point separate along x.
      return offset != Vec3(0)
                 ? offset
                 : Vec3((i > index ? 1e-9 : -1e-9) * agent.radius, 0, 0);
    };
    for (const size_t i : near_.close()) {
      const Vec3 offset = offset_to(i);
      const double distance = glm::length(offset);
      LimitApproach(agent, offset / distance,
                    (distance - agent.radius - balls_[i].radius) /
                        (2 * swarm_.time_step));
    }
    near_.ForEachOfNearest([&](size_t i) {
      const SwarmAgent& other = swarm_.agents[i];
      solver_.Prefer(AvoidBall(
          agent.velocity, offset_to(i), agent.velocity - other.velocity,
          agent.radius + other.radius, horizon_, swarm_.time_step,
          other.max_speed > 0 ? 0.5 : 1));
    });
  }

  // A body counts as the ball that touches its surface from within, at the
  // point nearest to the agent.
  void AvoidBodies(const SwarmAgent& agent) {
    struct Sighting {
      const Body* body;
      Vec3 toward;
      double distance;
    };
    std::vector<Sighting> sightings;
    ResetNeighbours(agent);
    snapshot_.DescendBodies(near_, [&](const Body& body) {
      if (near_.Bound(body.solid.bounds()) >= near_.score() ||
          !IsForeign(body)) {
        return;
      }
      GapProbe probe(agent.position, agent.position, near_.reach());
      if (!body.solid.Examine(probe)) return;
      const Vec3 toward =
          probe.normal() == Vec3(0)
              ? UnitOrZero(body.solid.bounds().center() - agent.position)
              : -probe.normal();
      if (toward == Vec3(0)) return;
      LimitApproach(agent, toward,
                    (probe.score() - agent.radius) / swarm_.time_step +
                        glm::dot(body.velocity, toward));
      near_.Consider(probe.score(), sightings.size());
      sightings.push_back({&body, toward, probe.score()});
    });
    near_.ForEachOfNearest([&](size_t i) {
      const auto& [body, toward, distance] = sightings[i];
      const double depth = body->solid.thickness() / 2;
      solver_.Prefer(AvoidBall(agent.velocity, toward * (distance + depth),
                               agent.velocity - body->velocity,
                               agent.radius + depth, horizon_, swarm_.time_step,
                               1));
    });
  }

  // Adds a hard limit on the agent's speed in the direction `toward`.
  void LimitApproach(const SwarmAgent& agent, const Vec3& toward, double most) {
    if (most < agent.max_speed) {
      solver_.Require({-toward, -std::max(0.0, most)});
    }
  }

  // Turns each wall that the velocity would hit into a half-space, and solves
  // again. The velocity that it returns has always been checked by a sweep.
  Vec3 KeptOffWalls(const SwarmAgent& agent, const Vec3& wish, Vec3 velocity) {
    const Map& map = snapshot_.map();
    const double time = kStepsToWall * swarm_.time_step;
    const double skin = kWeld / 2 * map.grid().voxel_size();
    const double radius = agent.radius + map.level().triangle_error + skin;
    for (int walls = 0;; ++walls) {
      const Vec3 end = agent.position + velocity * time;
      if (velocity == Vec3(0) || IsOpenAir(agent, end)) return velocity;
      SweepProbe probe(agent.position, end, radius,
                       SweepProbe::Overlap::kMayBeLeft);
      barriers_.Examine(probe);
      probe.TryOutside(band_.Grown(radius));
      if (!probe.found()) return velocity;
      if (walls == kMostWalls) {
        return velocity * (probe.score() / glm::distance(agent.position, end));
      }
      // An extra skin, or else a slight tilt away, lets the next sweep pass.
      const double gap = glm::length(probe.start_offset()) - radius - skin;
      const Vec3 away = glm::normalize(probe.start_offset());
      const Vec3 along = UnitOrZero(velocity - away * glm::dot(velocity, away));
      LimitApproach(agent,
                    gap > 0 ? -away : glm::normalize(along * 1e-3 - away),
                    gap / time);
      velocity = solver_.Solve(wish);
    }
  }

  // A quick test against the octree, which saves most sweeps of the true
  // shapes. False proves nothing.
  bool IsOpenAir(const SwarmAgent& agent, const Vec3& end) const {
    const Map& map = snapshot_.map();
    if (!swarm_.forbidden_zones.empty() || !band_.Contains(end)) return false;
    for (size_t layer = 0; layer < map.layers().size(); ++layer) {
      if (map.layers()[layer].radius() < agent.radius) continue;
      return InSight(snapshot_.view(layer).tree(),
                     map.grid().ToGrid(agent.position), map.grid().ToGrid(end));
    }
    return false;
  }

  const Snapshot& snapshot_;
  const Swarm& swarm_;
  const double horizon_;
  const size_t wanted_;
  const Barriers barriers_;
  const Aabb band_;
  const BoundsIndex index_;
  std::vector<Ball> balls_;  // The agents, packed for the search.
  absl::flat_hash_set<absl::string_view> own_bodies_;
  double fastest_ = 0;
  bool has_bodies_ = false;
  Neighbourhood near_;
  VelocitySolver solver_;
};

}  // namespace

absl::StatusOr<std::vector<Vec3>> Avoid(const Snapshot& snapshot,
                                        const Swarm& swarm,
                                        Interrupt interrupt) {
  AIRLANE_RETURN_IF_ERROR(CheckSwarm(snapshot.map(), swarm));
  Avoider avoider(snapshot, swarm);
  std::vector<Vec3> velocities(swarm.agents.size());
  size_t done = 0;
  for (const uint32_t agent : avoider.order()) {
    if (done++ % 16 == 0 && interrupt()) {
      return absl::CancelledError("avoidance interrupted");
    }
    velocities[agent] = avoider.VelocityOf(agent);
  }
  return velocities;
}

}  // namespace airlane
