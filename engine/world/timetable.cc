#include "engine/world/timetable.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/angles.h"
#include "engine/geometry/checks.h"
#include "engine/geometry/prepared_shape.h"
#include "engine/geometry/probe.h"

namespace airlane {
namespace {

// A flight that lasts for more of a body's moves than this, all within the
// body's bounds, counts as a contact.
constexpr size_t kMostMoves = 16 * limits::kKeysPerSchedule;

glm::dquat UnitQuaternionOf(const Rotation& rotation) {
  return glm::normalize(
      glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z));
}

absl::Status CheckKey(const PreparedShapePtr& form, const Keyframe& key,
                      double last_time) {
  AIRLANE_RETURN_IF_ERROR(CheckTime("its time", key.time));
  if (key.time - last_time < limits::kMinRate) {
    return absl::InvalidArgumentError(
        absl::StrCat("its time, ", FormatNumber(key.time),
                     ", must be later than that of the key before, ",
                     FormatNumber(last_time)));
  }
  return Solid::Place(form, key.pose).status();
}

}  // namespace

absl::StatusOr<TimetablePtr> Timetable::Create(PreparedShapePtr form,
                                               Schedule schedule,
                                               size_t loop_start) {
  if (schedule.keys.size() < loop_start + (schedule.loop ? 2 : 1)) {
    return absl::InvalidArgumentError(
        "a schedule needs a key, and two if it loops");
  }
  double last_time = -kInfinity;
  for (size_t i = 0; i < schedule.keys.size(); ++i) {
    if (const absl::Status wrong = CheckKey(form, schedule.keys[i], last_time);
        !wrong.ok()) {
      return InContext(absl::StrCat("key ", i), wrong);
    }
    last_time = schedule.keys[i].time;
  }
  AIRLANE_ASSIGN_OR_RETURN(Solid local, Solid::Place(std::move(form), {}));
  return TimetablePtr(
      new Timetable(std::move(local), std::move(schedule), loop_start));
}

Timetable::Timetable(Solid local, Schedule schedule, size_t loop_start)
    : local_(std::move(local)),
      schedule_(std::move(schedule)),
      loop_start_(loop_start) {
  const Aabb& box = local_.bounds();
  const Vec3 size = box.size();
  reach_ = glm::length(glm::max(glm::abs(box.lo), glm::abs(box.hi)));
  half_width_ =
      (size.x + size.y + size.z - MaxComponent(size) - MinComponent(size)) / 2;

  const std::vector<Keyframe>& keys = schedule_.keys;
  moves_.push_back(MoveBetween({-kInfinity, keys.front().pose}, keys.front()));
  for (size_t i = 1; i < keys.size(); ++i) {
    moves_.push_back(MoveBetween(keys[i - 1], keys[i]));
  }
  if (schedule_.loop) {
    period_ = keys.back().time - keys[loop_start].time;
  } else {
    moves_.push_back(MoveBetween(keys.back(), {kInfinity, keys.back().pose}));
  }
  for (const Move& move : moves_) {
    bounds_.Include(move.bounds);
    top_speed_ = std::max(top_speed_, move.speed);
    if (move.spin > 0) precision_ = local_.form()->swing() / 1024;
  }
}

Timetable::Move Timetable::MoveBetween(const Keyframe& from,
                                       const Keyframe& to) const {
  Move move{from.time, to.time, from.pose.position,
            UnitQuaternionOf(from.pose.rotation)};
  const double seconds = to.time - from.time;
  move.velocity = (to.pose.position - from.pose.position) / seconds;
  const double swing = local_.form()->swing();
  if (from.pose.rotation != to.pose.rotation) {
    const glm::dquat turn =
        UnitQuaternionOf(to.pose.rotation) * glm::conjugate(move.rotation);
    const Vec3 axis = Vec3(turn.x, turn.y, turn.z) * (turn.w < 0 ? -1.0 : 1.0);
    move.axis = UnitOrZero(axis);
    move.spin = 2 * ArcTangent(glm::length(axis), std::abs(turn.w)) / seconds;
  }
  move.speed = glm::length(move.velocity) + move.spin * swing;
  for (const Vec3& position : {from.pose.position, to.pose.position}) {
    move.bounds.Include(move.spin * swing > 0
                            ? Aabb{position, position}.Grown(reach_)
                            : Placed(position, move.rotation).bounds());
  }
  return move;
}

glm::dquat Timetable::Move::RotationAt(double time) const {
  if (spin == 0) return rotation;
  const Angle half =
      Angle::Of(spin * (std::clamp(time, begin, end) - begin) / 2);
  return glm::dquat(half.cosine, axis * half.sine) * rotation;
}

// Rounding must not take a position between two valid ones out of range.
Solid Timetable::Placed(const Vec3& position,
                        const glm::dquat& rotation) const {
  return Solid::Place(
             local_.form(),
             {glm::clamp(position, -limits::kMagnitude, limits::kMagnitude),
              {rotation.x, rotation.y, rotation.z, rotation.w}})
      .value();
}

Timetable::Cursor Timetable::CursorAt(double time) const {
  const double since = time - schedule_.keys[loop_start_].time;
  const bool is_in_loop = period_ > 0 && (loop_start_ == 0 || since >= 0);
  const double shift = is_in_loop ? std::floor(since / period_) * period_ : 0;
  const auto move = std::upper_bound(
      moves_.begin() + static_cast<ptrdiff_t>(is_in_loop ? loop_start_ + 1 : 0),
      moves_.end() - 1, time - shift,
      [](double own, const Move& each) { return own < each.end; });
  return {static_cast<size_t>(move - moves_.begin()), shift};
}

Timetable::Cursor Timetable::Next(const Cursor& cursor) const {
  return cursor.move + 1 < moves_.size()
             ? Cursor{cursor.move + 1, cursor.shift}
             : Cursor{loop_start_ + 1, cursor.shift + period_};
}

Solid Timetable::SolidAt(double time) const {
  const auto [index, shift] = CursorAt(time);
  const Move& move = moves_[index];
  const double own = std::clamp(time - shift, move.begin, move.end);
  return Placed(move.PositionAt(own), move.RotationAt(own));
}

Vec3 Timetable::VelocityAt(double time) const {
  return moves_[CursorAt(time).move].velocity;
}

double Timetable::RestsUntil(double time) const {
  if (top_speed_ == 0) return kInfinity;
  const auto [index, shift] = CursorAt(time);
  return moves_[index].speed > 0 ? time : moves_[index].end + shift;
}

double Timetable::RepeatsAfter(double time) const {
  return period_ > 0 ? time + period_
                     : std::max(time, schedule_.keys.back().time);
}

// The pauses grow, so that a long wait takes few tries, but they stay short
// beside the move, so that no large gap is missed.
double Timetable::PauseAfter(double time, double waited) const {
  const Move& move = moves_[CursorAt(time).move];
  if (move.speed == 0) return RestsUntil(time) - time;
  return std::min(std::max(half_width_ / move.speed, waited / 8),
                  (move.end - move.begin) / 8);
}

std::optional<double> Timetable::FirstContact(
    const TimedPoint& from, const TimedPoint& to,
    const Separation& separation) const {
  const Aabb range =
      bounds_.Grown(separation.radius + separation.seconds * top_speed_);
  const Interval inside =
      ClipSegment(from.point, to.point - from.point, range.lo, range.hi);
  if (inside.empty()) return std::nullopt;
  const double begin = from.time + (to.time - from.time) * inside.enter;
  double end = from.time + (to.time - from.time) * inside.leave;
  if (from.point == to.point && period_ > 0) {
    end = std::min(end,
                   std::max(begin, schedule_.keys[loop_start_].time) + period_);
  }

  Cursor cursor = CursorAt(begin);
  for (size_t count = 0;; ++count, cursor = Next(cursor)) {
    const Move& move = moves_[cursor.move];
    const double first = std::max(begin, move.begin + cursor.shift);
    const double last =
        std::clamp(move.end + cursor.shift, std::min(first, end), end);
    if (count == kMostMoves) return first;
    const Vec3 a = PositionAt(from, to, first);
    const Vec3 b = to.time > from.time ? PositionAt(from, to, last) : to.point;
    const double radius = separation.radius + separation.seconds * move.speed;
    if (move.bounds.Grown(radius).Touches({glm::min(a, b), glm::max(a, b)})) {
      const auto relative = [&](const Vec3& point, double time) {
        return TimedPoint{point - move.PositionAt(time - cursor.shift),
                          time - cursor.shift};
      };
      if (const auto time =
              Touch(move, relative(a, first), relative(b, last), radius)) {
        return std::clamp(*time + cursor.shift, from.time, to.time);
      }
    }
    if (last >= end) return std::nullopt;
  }
}

// Sweeps the sphere past the body as that is turned at the middle time, with a
// radius that also covers the rest of the turn. If the sweep hits, the halves
// of the time are tried, until the extra radius is negligible.
std::optional<double> Timetable::Touch(const Move& move, const TimedPoint& from,
                                       const TimedPoint& to,
                                       double radius) const {
  if (glm::length(ClosestOnSegment(from.point, to.point, Vec3(0))) >
      reach_ + radius) {
    return std::nullopt;
  }
  const double middle = (from.time + to.time) / 2;
  const double slack =
      move.spin * local_.form()->swing() * (to.time - from.time) / 2;
  const glm::dquat to_local = glm::conjugate(move.RotationAt(middle));
  SweepProbe probe(to_local * from.point, to_local * to.point, radius + slack);
  if (!local_.Examine(probe)) return std::nullopt;
  if (slack <= precision_ / 2 || middle <= from.time || middle >= to.time) {
    const double length = glm::distance(from.point, to.point);
    return from.time +
           (length > 0 ? (to.time - from.time) * (probe.score() / length) : 0);
  }
  const TimedPoint half{(from.point + to.point) / 2.0, middle};
  const std::optional<double> early = Touch(move, from, half, radius);
  return early ? early : Touch(move, half, to, radius);
}

}  // namespace airlane
