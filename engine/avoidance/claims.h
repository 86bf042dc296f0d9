// The room that each agent has reserved, which is what keeps agents apart.
//
// An agent's claim is the capsule that it would sweep if it braked to a stop
// now. No two claims overlap. Agents choose their velocities one at a time, and
// each takes only a velocity whose claim is clear of all the others. Braking is
// always such a velocity, since its claim lies within the old one.
#pragma once

#include <span>
#include <vector>

#include "engine/avoidance/mover.h"
#include "engine/geometry/bounds_index.h"

namespace airlane {

// A plane between an agent and a neighbour's claim.
struct Neighbour {
  enum class Kind : uint8_t {
    kApart,
    kOnCollisionCourse,  // The claims overlap, as after a teleport.
    kOverlapping,        // The agents themselves do.
  };

  uint32_t index;
  Kind kind;
  Vec3 toward;  // The plane's unit normal, which points at the neighbour.
  double room;  // How far the agent's own claim may reach in that direction.
};

// It reuses its memory from step to step. One thread at a time.
class Claims {
 public:
  // An agent that overlaps this many others is in a pile, as at a spawn point.
  // Agents in a pile do not check each other's claims, which would take
  // quadratic time.
  static constexpr size_t kPile = 12;

  // Finds the agents that may meet during this step, and sets each one's
  // `is_piled`.
  void Reset(std::span<Mover> movers, double seconds);

  // The agents in spatial order, which suits the processor's caches.
  std::span<const uint32_t> order() const { return index_.order(); }

  // The result lasts until the next call.
  std::span<const Neighbour> NeighboursOf(uint32_t agent);

  // The same agents, without the planes.
  std::span<const uint32_t> IndicesNear(size_t agent) const {
    const auto [begin, end] = runs_[agent];
    return std::span(pairs_).subspan(begin, end - begin);
  }

  // Replaces the agent's claim with one that reaches `stop` from its position.
  void Set(uint32_t agent, const Vec3& stop) { claims_[agent].stop = stop; }

 private:
  struct Claim {
    Vec3 position;
    Vec3 stop;
    double radius;
    double height;
  };
  struct Run {
    uint32_t begin;
    uint32_t end;
  };

  void FindPairs(uint32_t agent);
  Neighbour PlaneBetween(uint32_t agent, uint32_t other) const;

  std::span<Mover> movers_;
  std::vector<Claim> claims_;
  std::vector<Aabb>
      reaches_;  // Each holds any claim that its agent can make on this step.
  BoundsIndex index_;
  std::vector<Run> runs_;  // Each agent's part of `pairs_`.
  std::vector<uint32_t> pairs_;
  std::vector<Neighbour> neighbours_;
};

}  // namespace airlane
