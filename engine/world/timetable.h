// A shape that moves by a schedule, and when it meets a moving sphere.
//
//   auto train = Timetable::Create(carriage.form(), {{{0, west}, {8, east}}});
//   if (auto hit = (*train)->FirstContact({a, 2}, {b, 5}, {.radius = 1})) ...
//
// World units and seconds. The test covers every instant, not samples.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/geometry/solid.h"
#include "engine/world/edit.h"

namespace airlane {

struct TimedPoint {
  Vec3 point{0};
  double time = 0;
};

// Where a straight flight at a steady speed is at that time.
inline Vec3 PositionAt(const TimedPoint& from, const TimedPoint& to,
                       double time) {
  if (to.time <= from.time) return from.point;
  return from.point +
         (to.point - from.point) * ((time - from.time) / (to.time - from.time));
}

// How far a flyer keeps from a body: a radius, plus as far as the body moves in
// some seconds.
struct Separation {
  double radius = 0;
  double seconds = 0;
};

// Immutable.
class Timetable {
 public:
  // A looped schedule repeats from the key `loop_start` on. Fails with
  // INVALID_ARGUMENT.
  static absl::StatusOr<std::shared_ptr<const Timetable>> Create(
      PreparedShapePtr form, Schedule schedule, size_t loop_start = 0);

  const Schedule& schedule() const { return schedule_; }
  const Aabb& bounds() const { return bounds_; }   // Of all its motion.
  double top_speed() const { return top_speed_; }  // Of any point of it.

  // Half of the shape's middle dimension, which is about how far a flyer must
  // step aside for it.
  double half_width() const { return half_width_; }

  // A contact with a turning body may be reported from this far away.
  double precision() const { return precision_; }

  Solid SolidAt(double time) const;
  Vec3 VelocityAt(double time) const;

  // When the body next moves: `time` if it is moving, and infinite if never.
  double RestsUntil(double time) const;

  // A time by which the body has shown all that it will do after `time`.
  double RepeatsAfter(double time) const;

  // How much longer a flyer that met the body at `time` should wait before it
  // tries again, if it has `waited` so far. Infinite if it never moves again.
  double PauseAfter(double time, double waited) const;

  // The first time at which the body comes too near a straight flight.
  std::optional<double> FirstContact(const TimedPoint& from,
                                     const TimedPoint& to,
                                     const Separation& separation) const;

 private:
  // The motion from one key to the next, or the rest before or after them all.
  struct Move {
    double begin;
    double end;
    Vec3 position;  // This and `rotation` are at the first key of the two.
    glm::dquat rotation;
    Vec3 velocity{0};
    Vec3 axis{0};
    double spin = 0;   // In radians a second.
    double speed = 0;  // Of its fastest point.
    Aabb bounds{};

    Vec3 PositionAt(double time) const {
      return velocity == Vec3(0) ? position
                                 : position + velocity * (time - begin);
    }
    glm::dquat RotationAt(double time) const;
  };

  // A move, in the lap that is `shift` seconds after the keys' own times.
  struct Cursor {
    size_t move;
    double shift;
  };

  Timetable(Solid local, Schedule schedule, size_t loop_start);

  Move MoveBetween(const Keyframe& from, const Keyframe& to) const;
  Solid Placed(const Vec3& position, const glm::dquat& rotation) const;
  Cursor CursorAt(double time) const;
  Cursor Next(const Cursor& cursor) const;

  // The points are relative to the body's position, and the times are the
  // move's own.
  std::optional<double> Touch(const Move& move, const TimedPoint& from,
                              const TimedPoint& to, double radius) const;

  Solid local_;  // At the origin.
  Schedule schedule_;
  size_t loop_start_;
  double period_ = 0;  // Zero unless it loops.
  double reach_;       // No point of it is farther from its position.
  double half_width_;
  double precision_ = 0;
  double top_speed_ = 0;
  Aabb bounds_;

  // Move i ends at key i. A schedule that does not loop has one more.
  std::vector<Move> moves_;
};

using TimetablePtr = std::shared_ptr<const Timetable>;

}  // namespace airlane
