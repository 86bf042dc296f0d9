// An agent as local avoidance sees it. Avoid() and Crowd both fill these in,
// and pass them to a Stepper.
#pragma once

#include <cstdint>
#include <tuple>

#include "engine/avoidance/walls.h"

namespace airlane {

// Decides which of two agents gives way. The greater rank goes first.
struct Rank {
  bool operator<(const Rank& other) const {
    return std::tie(priority, other.ticket, tie_break, other.hops) <
           std::tie(other.priority, ticket, other.tie_break, hops);
  }

  int64_t priority = std::numeric_limits<int64_t>::min();
  double ticket = kInfinity;  // When it began to queue. The earlier wins.
  uint32_t tie_break = 0;
  uint32_t hops = 0;  // How many agents have passed this rank on.
};

// What right_of_way.h remembers of an agent from step to step. Times are on the
// Stepper's clock.
struct QueueState {
  double ticket = kInfinity;
  double joined = kInfinity;  // When it joined the queue itself.
  double last_held = -kInfinity;
  double held_seconds =
      0;  // It grows while the agent is held up, and then shrinks again.

  // The index of the agent that last blocked it or pushed it.
  uint32_t held_by = ~uint32_t{0};

  double jammed_seconds = 0;  // For how long it has been held up and still.

  // A rank that another agent has lent it, and where that agent wants it to go.
  // The push is zero if it may keep its own heading.
  Rank lent{};
  Vec3 push{0};
  double lent_until = -kInfinity;
};

struct Mover {
  bool is_walker() const { return height > 0; }

  Vec3 position{0};  // Of a flyer's centre, or of a walker's feet.
  Vec3 velocity{0};
  double radius = 0;  // Above 0. Towards walls, it has the radius in `walls`.
  double height = 0;  // Zero for a flyer.
  double max_speed = 0;
  double max_acceleration = kInfinity;
  int32_t priority = 0;
  uint32_t groups = 1;
  uint32_t avoids = ~uint32_t{0};
  uint32_t seed = 0;  // Breaks ties, so it should differ between agents.

  // The velocity that it would take if it were alone, and for what distance.
  Vec3 wish{0};
  double wish_distance = kInfinity;
  std::optional<Vec3>
      goal{};  // Where it is bound in the end, if that is known.
  // It was pushed off its goal. On its way back it gives way to all, and pushes
  // no agent that hovers.
  bool is_returning = false;
  Walls walls{};

  // The moving part that it is in or bound for, which it does not dodge. While
  // that carries it, `velocity` is relative to `frame_velocity`.
  const Solid* own_ship = nullptr;
  Vec3 frame_velocity{0};

  // It keeps to a timed path, so it need not dodge the scheduled bodies.
  bool is_on_time = false;

  // The Stepper leaves an aircraft's velocity alone. Others know it as a
  // scheduled body.
  bool is_aircraft = false;

  // The Stepper's own state.
  QueueState queue{};
  Vec3 dodge{0};
  bool is_piled = false;
  uint32_t bounces = 0;  // Off walls, while in a pile.

  // What happened on the last step.
  bool met_wall = false;
  bool is_held = false;     // By other agents.
  bool is_dodging = false;  // A moving solid has changed its course.
  bool is_fleeing = false;  // That solid would hit it if it stayed still.
  bool is_parting = false;  // From agents that it overlaps.
};

// A number that looks random, and depends on `seed` alone (SplitMix64).
inline uint64_t Scramble(uint64_t seed) {
  seed = (seed + 1) * 0x9e3779b97f4a7c15;
  seed = (seed ^ seed >> 30) * 0xbf58476d1ce4e5b9;
  seed = (seed ^ seed >> 27) * 0x94d049bb133111eb;
  return seed ^ seed >> 31;
}

// The same for a point of the unit ball.
inline Vec3 PointInBall(uint64_t seed) {
  while (true) {
    seed = Scramble(seed);
    const Vec3 point =
        Vec3(seed & 0xffff, seed >> 16 & 0xffff, seed >> 32 & 0xffff) /
            32767.5 -
        1.0;
    if (LengthSquared(point) <= 1) return point;
  }
}

}  // namespace airlane
