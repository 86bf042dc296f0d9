#include "engine/avoidance/moving_solids.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "absl/container/inlined_vector.h"
#include "engine/world/hazards.h"

namespace airlane {
namespace {

// An agent looks ahead for as long as it needs to get clear of a solid, and
// this much more, up to a limit.
constexpr double kSpareSeconds = 0.6;
constexpr double kLongestHorizon = 4;

// A pose that changes less often than this is not a motion.
constexpr double kLongestPause = 0.5;

// The turn from one rotation to another, as its axis times its angle. Exact for
// small turns only.
Vec3 TurnBetween(const Rotation& from, const Rotation& to) {
  const glm::dquat turn = glm::normalize(glm::dquat(to.w, to.x, to.y, to.z)) *
                          glm::conjugate(glm::normalize(
                              glm::dquat(from.w, from.x, from.y, from.z)));
  return Vec3(turn.x, turn.y, turn.z) * (turn.w < 0 ? -2.0 : 2.0);
}

}  // namespace

double SecondsToDodge(const Mover& mover, const Timetable& body) {
  return std::min(kMostSecondsToDodge,
                  kSpareSeconds + mover.max_speed / mover.max_acceleration +
                      (2 * body.half_width() + mover.radius) / mover.max_speed);
}

template <typename Item>
void MovingSolids::Note(Kind kind, const Item* old, const Item* latest,
                        bool counts, double seconds) {
  if (old == nullptr && (latest == nullptr || latest->velocity == Vec3(0))) {
    return;
  }
  const Key key(kind, (latest != nullptr ? latest : old)->name);
  if (latest == nullptr || !counts) {
    motions_.erase(key);
    return;
  }
  const bool has_moved =
      old != nullptr && old->solid.pose() != latest->solid.pose();
  const bool is_given = latest->velocity != Vec3(0);
  if (!has_moved && !is_given && !motions_.contains(key)) return;

  const auto [entry, is_new] = motions_.try_emplace(key);
  Motion& motion = entry->second;
  motion.solid = &latest->solid;
  motion.tags = &latest->tags;
  if (has_moved) {
    const double interval = is_new
                                ? seconds
                                : std::clamp(now_ - motion.moved, seconds,
                                             std::max(seconds, kLongestPause));
    motion.velocity =
        (latest->solid.pose().position - old->solid.pose().position) / interval;
    motion.spin =
        TurnBetween(old->solid.pose().rotation, latest->solid.pose().rotation) /
        interval;
    motion.moved = now_;
    motion.until = now_ + 1.5 * interval;
  }
  if (is_given) {
    motion.velocity = latest->velocity;
    motion.until = kInfinity;
  } else if (motion.until == kInfinity) {
    motion.until = now_;
  }
}

void MovingSolids::Update(const Snapshot& snapshot, const OwnBodies& own_bodies,
                          double seconds, double delay, double clock) {
  clock_ = clock;
  now_ += seconds;
  step_ = seconds;
  delay_ = delay;
  const Contents& contents = snapshot.contents();
  contents.obstacles.ForEachChangeSince(
      seen_.obstacles, [&](const Obstacle* old, const Obstacle* latest) {
        Note(Kind::kObstacle, old, latest, latest != nullptr && latest->enabled,
             seconds);
      });
  contents.bodies.ForEachChangeSince(
      seen_.bodies, [&](const Body* old, const Body* latest) {
        Note(Kind::kBody, old, latest,
             latest != nullptr && latest->timetable == nullptr &&
                 !own_bodies.contains(latest->name),
             seconds);
      });
  if (contents.alterations != seen_.alterations) {
    snapshot.alterations().ships.ForEachChangeSince(
        Alterations::Of(seen_).ships, [&](const Part* old, const Part* latest) {
          Note(Kind::kShip, old, latest, true, seconds);
        });
  }
  seen_ = contents;

  // A solid is remembered for a while after it stops, in case it only moves on
  // every few ticks.
  absl::erase_if(motions_, [&](const auto& entry) {
    return now_ > entry.second.until + kLongestPause;
  });
  moving_.clear();
  for (const auto& entry : motions_) {
    if (now_ < entry.second.until) moving_.push_back(&entry);
  }
  index_ = BoundsIndex(
      moving_.size(),
      [&](size_t i) {
        const Motion& motion = moving_[i]->second;
        const Aabb& now = motion.solid->bounds();
        const Vec3 travel = motion.velocity * (kLongestHorizon + delay);
        Aabb swept{now.lo + travel, now.hi + travel};
        swept.Include(now);
        return swept.Grown(glm::length(now.size()) *
                           std::min(1.0, glm::length(motion.spin)));
      },
      2);
}

// Tries velocities for one agent against the solids near it.
class MovingSolids::Escape {
 public:
  Escape(const Mover& mover, double step, double delay)
      : mover_(mover), step_(step), delay_(delay) {
    if (mover.is_walker()) center_ += mover.walls.up() * (mover.height / 2);
  }

  bool empty() const { return threats_.empty() && scheduled_.empty(); }

  // The direction that leads out of the solids' way soonest, roughly.
  Vec3 outward() const { return UnitOrZero(outward_); }

  void Add(const Motion& motion) {
    const Aabb& bounds = motion.solid->bounds();
    const Vec3 size = bounds.size();
    const double width =
        size.x + size.y + size.z - MaxComponent(size) - MinComponent(size);
    const double horizon =
        std::min(kLongestHorizon,
                 kSpareSeconds + mover_.max_speed / mover_.max_acceleration +
                     (width + mover_.radius) / mover_.max_speed);
    Vec3 nearest = glm::clamp(center_, bounds.lo, bounds.hi);
    const double fastest = glm::length(motion.velocity) +
                           glm::length(motion.spin) * glm::length(size);
    if (glm::distance(center_, nearest) >
        2 * mover_.radius + (mover_.max_speed + fastest) * (horizon + delay_)) {
      return;
    }
    if (GapProbe probe(center_, center_, kInfinity);
        motion.spin != Vec3(0) && motion.solid->Examine(probe)) {
      nearest = probe.point();
    }
    const Vec3 velocity = motion.VelocityAt(nearest) - mover_.frame_velocity;
    // It may be fixed to the part that carries the agent.
    if (glm::length(velocity) < 0.1 * glm::length(mover_.frame_velocity)) {
      return;
    }
    // The margin lets the agent react if the solid turns back.
    const double speed = std::min(glm::length(velocity), mover_.max_speed);
    const double margin =
        mover_.radius / 4 +
        speed * (2 * step_ + delay_ + speed / (2 * mover_.max_acceleration));
    threats_.push_back(
        {motion.solid, velocity, mover_.radius + margin, horizon});
    horizon_ = std::max(horizon_, horizon);
    const Vec3 heading = UnitOrZero(velocity);
    const Vec3 offset = center_ - bounds.center();
    outward_ += UnitOrZero(offset - heading * glm::dot(offset, heading));
  }

  // `time` is when the agent is where it is, on the body's own clock.
  void Add(const Timetable& timetable, double time) {
    const double horizon = SecondsToDodge(mover_, timetable);
    // A body at rest is only a wall.
    if (timetable.RestsUntil(time) > time + horizon) return;
    const auto soon = timetable.FirstContact(
        {center_, time}, {center_, time + horizon},
        {2 * mover_.radius + mover_.max_speed * horizon, 0});
    if (!soon) return;
    scheduled_.push_back({&timetable, time, horizon});
    horizon_ = std::max(horizon_, horizon);
    const Vec3 heading = UnitOrZero(timetable.VelocityAt(*soon));
    const Vec3 offset = center_ - timetable.SolidAt(*soon).bounds().center();
    outward_ += UnitOrZero(offset - heading * glm::dot(offset, heading));
  }

  // Zero if the agent is safe. The sooner a hit, the greater. The agent changes
  // to the velocity, flies `distance` or up to the level, and then hovers.
  double Danger(const Vec3& velocity, double distance) const {
    // In a queue, the agent may well get only half the speed.
    const bool is_queueing =
        mover_.queue.ticket < kInfinity && velocity != Vec3(0);
    return DangerAt(velocity, distance) +
           (is_queueing ? DangerAt(velocity / 2.0, distance) : 0);
  }

  // Danger() for exactly that velocity.
  double DangerAt(const Vec3& velocity, double distance) const {
    const double speed = glm::length(velocity);
    const double ramp =
        std::min(horizon_, glm::distance(velocity, mover_.velocity) /
                               mover_.max_acceleration);
    const double cruise =
        speed > 0 ? std::clamp(distance / speed - ramp / 2, 0.0, horizon_) : 0;
    const std::array times = {0.0, ramp, ramp + cruise, kInfinity};
    const std::array velocities = {(mover_.velocity + velocity) / 2.0, velocity,
                                   Vec3(0)};
    double danger = 0;
    for (const Threat& threat : threats_) {
      // In the solid's frame, the agent flies three straight legs.
      Vec3 from = center_ - threat.velocity * delay_;
      for (size_t leg = 0; leg < 3 && times[leg] < threat.horizon; ++leg) {
        const Vec3 closing = velocities[leg] - threat.velocity;
        const Vec3 to =
            from +
            closing * (std::min(times[leg + 1], threat.horizon) - times[leg]);
        // Coming within the margin is bad, but far better than being hit.
        for (const auto& [radius, weight] :
             {std::pair(threat.radius, 0.1), {mover_.radius, 1.0}}) {
          SweepProbe probe(from, to, radius, SweepProbe::Overlap::kMayBeLeft);
          if (from == to ||
              probe.Bound(threat.solid->bounds()) >= probe.score() ||
              !threat.solid->Examine(probe)) {
            break;
          }
          danger += weight /
                    (0.5 + times[leg] + probe.score() / glm::length(closing));
        }
        from = to;
      }
    }
    for (const Scheduled& body : scheduled_) {
      TimedPoint from{center_, body.time};
      for (size_t leg = 0; leg < 3 && times[leg] < body.horizon; ++leg) {
        const double seconds =
            std::min(times[leg + 1], body.horizon) - times[leg];
        const TimedPoint to{from.point + velocities[leg] * seconds,
                            from.time + seconds};
        for (const auto& [separation, weight] :
             {std::pair(Separation{1.25 * mover_.radius, 1.5 * step_}, 0.1),
              {{mover_.radius, 0}, 1.0}}) {
          const std::optional<double> time =
              body.timetable->FirstContact(from, to, separation);
          if (!time) break;
          danger += weight / (0.5 + *time - body.time);
        }
        from = to;
      }
    }
    return danger;
  }

  // How far the level lets the agent fly that way.
  double RoomFor(const Vec3& velocity) const {
    const Vec3 end = mover_.position + velocity * horizon_;
    if (velocity == Vec3(0) || mover_.walls.IsOpen(mover_.position, end)) {
      return kInfinity;
    }
    const std::optional<Contact> wall =
        mover_.walls.SweepBarriers(mover_.position, end, mover_.walls.radius);
    return wall ? wall->distance : kInfinity;
  }

 private:
  struct Threat {
    const Solid* solid;
    Vec3 velocity;
    double radius;
    double horizon;
  };

  struct Scheduled {
    const Timetable* timetable;
    double time;
    double horizon;
  };

  const Mover& mover_;
  const double step_;
  const double delay_;
  Vec3 center_ = mover_.position;
  double horizon_ = 0;
  Vec3 outward_{0};
  absl::InlinedVector<Threat, 8> threats_;
  absl::InlinedVector<Scheduled, 8> scheduled_;
};

template <typename Visit>
void MovingSolids::ForEachNear(const Mover& mover, Visit visit) const {
  Aabb way{mover.position, mover.position};
  way = way.Grown(2 * mover.radius + mover.height +
                  mover.max_speed * kSpareSeconds * 2);
  index_.AnyIn(way, [&](size_t i) {
    const auto& [key, motion] = *moving_[i];
    if (key.first == Kind::kShip
            ? motion.solid != mover.own_ship
            : !mover.walls.access->ignore.Covers(key.second, *motion.tags)) {
      visit(key.second, motion);
    }
    return false;
  });
  if (mover.is_on_time) return;
  const Hazards hazards{.bodies = seen_.schedules,
                        .ignore = mover.walls.access->ignore,
                        .avoids = mover.avoids};
  seen_.schedules.ForEachIn(way, [&](const ScheduledBody& body) {
    if (hazards.Counts(body)) {
      visit(body.name, *body.timetable, clock_ - body.delay);
    }
  });
}

std::string MovingSolids::WorstThreatTo(const Mover& mover) const {
  std::string worst;
  double most = 0;
  ForEachNear(mover, [&](const std::string& name, const auto&... solid) {
    Escape escape(mover, step_, delay_);
    escape.Add(solid...);
    const double danger = escape.Danger(mover.wish, mover.wish_distance);
    if (danger <= most) return;
    most = danger;
    worst = name;
  });
  return worst;
}

Vec3 MovingSolids::Dodge(Mover& mover, const Vec3& wish) const {
  const bool was_dodging = std::exchange(mover.is_dodging, false);
  mover.is_fleeing = false;
  if (moving_.empty() && seen_.schedules.size() == 0) return wish;
  Escape escape(mover, step_, delay_);
  ForEachNear(mover, [&](const std::string& /*name*/, const auto&... solid) {
    escape.Add(solid...);
  });
  if (escape.empty()) return wish;
  double least = escape.Danger(wish, mover.wish_distance);
  if (least == 0) return wish;

  // The candidates are tried in order of their distance from an ideal. An agent
  // that cannot stay where it is keeps to the way out that it has chosen, or
  // else it would dither until it was too late.
  mover.is_fleeing = escape.Danger(Vec3(0), 0) > 0;
  const Vec3 ideal = !mover.is_fleeing ? wish
                     : was_dodging
                         ? mover.dodge
                         : (wish + escape.outward() * mover.max_speed) / 2.0;
  absl::InlinedVector<std::pair<double, Vec3>, 56> candidates;
  const auto add = [&](const Vec3& velocity, double weight) {
    candidates.emplace_back(weight * glm::distance(velocity, ideal), velocity);
  };
  add(Vec3(0), 0.8);
  for (int i = 0; i < 27; ++i) {
    const Vec3 way_out(glm::ivec3(i % 3, i / 3 % 3, i / 9) - 1);
    if (way_out == Vec3(0) ||
        (mover.is_walker() && glm::dot(way_out, mover.walls.up()) != 0)) {
      continue;
    }
    for (const double share : {0.5, 1.0}) {
      add(UnitOrZero(way_out) * (share * mover.max_speed), 1);
    }
  }
  std::ranges::stable_sort(candidates, {}, &std::pair<double, Vec3>::first);
  Vec3 best = wish;
  for (const auto& [cost, velocity] : candidates) {
    // The level can only make an escape worse, and costs more to test.
    if (escape.Danger(velocity, kInfinity) >= least) continue;
    if (const double danger = escape.Danger(velocity, escape.RoomFor(velocity));
        danger < least) {
      least = danger;
      best = velocity;
    }
    if (least == 0) break;
  }
  mover.is_dodging = true;
  return mover.dodge = best;
}

}  // namespace airlane
