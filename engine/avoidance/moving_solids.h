// The obstacles, bodies and parts that move, and how an agent gets out of their
// way. It expects each to keep its velocity, unless it has a schedule.
#pragma once

#include <string>
#include <vector>

#include "absl/container/btree_map.h"
#include "engine/avoidance/mover.h"
#include "engine/geometry/bounds_index.h"

namespace airlane {

// How long before a scheduled body would hit it an agent begins to dodge.
inline constexpr double kMostSecondsToDodge = 8;
double SecondsToDodge(const Mover& mover, const Timetable& body);

// One thread at a time.
class MovingSolids {
 public:
  // Looks at the world `seconds` after the last call. An obstacle or a body
  // with no velocity of its own gets the one that its change of pose shows.
  // Agents will act `delay` seconds after the snapshot's time, which is at
  // `clock` on the world's clock.
  void Update(const Snapshot& snapshot, const OwnBodies& own_bodies,
              double seconds, double delay, double clock);

  // Returns `wish`, or if a solid would then hit the agent, the nearest
  // velocity that escapes. Sets the agent's `is_dodging`.
  Vec3 Dodge(Mover& mover, const Vec3& wish) const;

  // The name of the solid that most endangers the agent's wish, if any does.
  std::string WorstThreatTo(const Mover& mover) const;

  Vec3 VelocityOf(const Body& body) const {
    const auto found = motions_.find(Key(Kind::kBody, body.name));
    return found != motions_.end() && now_ < found->second.until
               ? found->second.velocity
               : body.velocity;
  }

 private:
  struct Motion {
    Vec3 VelocityAt(const Vec3& point) const {
      return velocity + glm::cross(spin, point - solid->pose().position);
    }

    // These point into `seen_`.
    const Solid* solid = nullptr;
    const Tags* tags = nullptr;

    Vec3 velocity{0};
    Vec3 spin{0};      // The axis, times the angle a second.
    double moved = 0;  // When its pose last changed.
    double until =
        0;  // When it counts as still, unless its pose changes again.
  };
  enum class Kind : uint8_t { kObstacle, kBody, kShip };
  using Key = std::pair<Kind, std::string>;
  class Escape;

  template <typename Item>
  void Note(Kind kind, const Item* old, const Item* latest, bool counts,
            double seconds);

  // Calls `visit` with the name of each solid that the agent may have to dodge,
  // and then the arguments for Escape::Add().
  template <typename Visit>
  void ForEachNear(const Mover& mover, Visit visit) const;

  Contents seen_;
  double now_ = 0;
  double step_ = 0;
  double delay_ = 0;
  double clock_ = 0;
  absl::btree_map<Key, Motion> motions_;
  std::vector<const std::pair<const Key, Motion>*> moving_;
  BoundsIndex index_;  // Of the space that each of `moving_` will sweep.
};

}  // namespace airlane
