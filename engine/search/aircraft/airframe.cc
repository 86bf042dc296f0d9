#include "engine/search/aircraft/airframe.h"

#include <algorithm>

#include "engine/curve/speed_profile.h"

namespace airlane {
namespace {

// Turns are this much wider than the limit, and changes of speed use this share
// of it, so that the samples of a curve keep the limits too.
constexpr double kWider = 1.002;
constexpr double kGentler = 0.999;

constexpr double kLeastRadius = 1.0 / 16;

// A step is about this many radians of the tightest turn. For a turn that is
// tiny beside a voxel, it is longer, and turns by at most the last of these.
constexpr double kStepTurn = 0.4;
constexpr double kLeastStep = 0.5;
constexpr double kMostStepTurn = 0.8;

// An arc between two directions of one pitch is steeper in its middle, so steps
// end at this share of the limit's sine.
constexpr double kPitchShare = 0.97;

// Directions that differ by less than this count as one.
constexpr double kParallel = 1e-7;

}  // namespace

FlightState Halfway(const FlightState& from, const FlightState& to,
                    const Heading& middle) {
  const double speed =
      std::sqrt((from.speed * from.speed + to.speed * to.speed) / 2);
  const double half = (to.flown - from.flown) / 2;
  return {middle, speed,
          from.time + (half > 0 ? 2 * half / (from.speed + speed) : 0),
          from.flown + half, to.curvature};
}

Airframe::Airframe(const FlightLimits& limits, double cruise,
                   const GridPoint& up, double room)
    : limits_(limits),
      cruise_(cruise),
      up_(up),
      room_(room),
      climb_(Angle::Of(limits.climb_angle * kDegree)),
      dive_(Angle::Of(limits.dive_angle * kDegree)),
      step_(std::max(kLeastStep, std::min(kStepTurn * radius(), room / 16))) {
  step_angle_ = Angle::Of(std::min(kMostStepTurn, step_ / radius()));
}

double Airframe::RadiusAt(double speed) const {
  return std::max(kLeastRadius,
                  kWider * limits_.RadiusAt(std::max(speed, cruise_)));
}

Angle Airframe::StepAngleAt(double speed) const {
  return speed <= cruise_
             ? step_angle_
             : Angle::Of(std::min(kMostStepTurn, step_ / RadiusAt(speed)));
}

GridPoint Airframe::SideOf(const GridPoint& direction) const {
  const GridPoint side = glm::cross(direction, up_);
  return LengthSquared(side) > 1e-12 ? glm::normalize(side) : Across(direction);
}

GridPoint Airframe::WithinPitch(const GridPoint& direction) const {
  const auto steepest = [](const Angle& limit) {
    return limit.cosine < kParallel ? 1 : kPitchShare * limit.sine;
  };
  const double rise = glm::dot(direction, up_);
  const double allowed = std::clamp(rise, -steepest(dive_), steepest(climb_));
  if (allowed == rise) return direction;
  return glm::cross(up_, SideOf(direction)) * std::sqrt(1 - allowed * allowed) +
         up_ * allowed;
}

double Airframe::ExcessPitch(const GridPoint& direction) const {
  const double rise = glm::dot(direction, up_);
  return std::max(rise - climb_.sine, -rise - dive_.sine) - 1e-9;
}

bool Airframe::KeepsPitch(const FlightState& from,
                          const FlightState& to) const {
  const double allowed = std::max(0.0, ExcessPitch(from.direction));
  if (ExcessPitch(to.direction) > allowed) return false;
  // The steepest place is inside the arc if the pitch rises at one end and
  // falls at the other.
  const double cosine = glm::dot(from.direction, to.direction);
  const double first = glm::dot(from.direction, up_);
  const double last = glm::dot(to.direction, up_);
  const double rising = last - cosine * first;
  if (to.curvature == 0 || rising * (cosine * last - first) >= 0) return true;
  const double sideways =
      glm::dot(UnitOrZero(to.direction - from.direction * cosine), up_);
  return ExcessPitch(
             up_ * std::copysign(std::sqrt(first * first + sideways * sideways),
                                 rising)) <= allowed;
}

double Airframe::LengthToRise(double height) const {
  return std::abs(height) /
         std::max(1e-3, kPitchShare * (height > 0 ? climb_ : dive_).sine);
}

FlightState Airframe::After(const FlightState& from, const Heading& to,
                            double curvature) const {
  const double length =
      curvature == 0
          ? glm::distance(from.point, to.point)
          : 2 *
                ArcTangent(glm::distance(from.direction, to.direction),
                           glm::length(from.direction + to.direction)) /
                curvature;
  const double most = kGentler * limits_.max_acceleration;
  const double squared = from.speed * from.speed;
  double speed = cruise_;
  if (from.speed < cruise_) {
    speed = std::min(
        cruise_, std::sqrt(MaxSquaredSpeed(squared, length, curvature, most)));
  } else if (from.speed > cruise_) {
    const double turning = squared * curvature;
    const double braking =
        std::sqrt(std::max(0.0, most * most - turning * turning));
    speed = std::max(cruise_,
                     std::sqrt(std::max(0.0, squared - 2 * length * braking)));
  }
  return {to, speed,
          from.time + (length > 0 ? 2 * length / (from.speed + speed) : 0),
          from.flown + length, curvature};
}

FlightState Airframe::Step(const FlightState& from,
                           const GridPoint& direction) const {
  const double turn = glm::distance(from.direction, direction);
  if (turn < kParallel) {
    return After(from, {from.point + from.direction * step_, from.direction},
                 0);
  }
  const double radius =
      std::max(RadiusAt(from.speed), step_ / turn * (1 - turn * turn / 24));
  const GridPoint chord =
      glm::normalize(from.direction + direction) * (radius * turn);
  return After(from, {from.point + chord, direction}, 1 / radius);
}

FlightState Airframe::StepTowards(const FlightState& from,
                                  const GridPoint& direction) const {
  const Angle most = StepAngleAt(from.speed);
  GridPoint wanted = WithinPitch(direction);
  const double cosine = glm::dot(from.direction, wanted);
  if (cosine < most.cosine) {
    const GridPoint side = cosine < -0.99
                               ? SideOf(from.direction)
                               : UnitOrZero(wanted - from.direction * cosine);
    wanted = WithinPitch(
        glm::normalize(from.direction * most.cosine + side * most.sine));
  }
  return Step(from, wanted);
}

void Airframe::ForEachStep(
    const FlightState& from,
    absl::FunctionRef<void(const FlightState&)> visit) const {
  constexpr double kHalf = 0.7071067811865476;
  const Angle turn = StepAngleAt(from.speed);
  const GridPoint right = SideOf(from.direction);
  const GridPoint top = glm::cross(right, from.direction);
  const double rise = glm::dot(from.direction, up_);
  visit(Step(from, from.direction));
  for (const auto& [sideways, upward] : {std::pair(1.0, 0.0),
                                         {-1, 0},
                                         {0, 1},
                                         {0, -1},
                                         {kHalf, kHalf},
                                         {-kHalf, kHalf},
                                         {kHalf, -kHalf},
                                         {-kHalf, -kHalf}}) {
    GridPoint direction = from.direction * turn.cosine +
                          (right * sideways + top * upward) * turn.sine;
    // A step that would pass through level flight ends there.
    if (const double next = glm::dot(direction, up_); next * rise < 0) {
      direction -= up_ * next;
    }
    direction = WithinPitch(glm::normalize(direction));
    if (LengthSquared(direction - from.direction) > kParallel * kParallel) {
      visit(Step(from, direction));
    }
  }
}

void Airframe::FlyStraight(double length, Flight& flight) const {
  const FlightState from = flight.back();
  const double to_cruise =
      std::abs(from.speed * from.speed - cruise_ * cruise_) /
      (2 * kGentler * kGentler * limits_.max_acceleration);
  for (const double along : {to_cruise < length ? to_cruise : 0, length}) {
    if (along > 0) {
      flight.push_back(
          After(flight.back(),
                {from.point + from.direction * along, from.direction}, 0));
    }
  }
}

std::optional<Airframe::Arc> Airframe::ArcToFace(const Heading& from,
                                                 const GridPoint& point,
                                                 double radius) const {
  const GridPoint offset = point - from.point;
  const double x = glm::dot(offset, from.direction);
  const GridPoint off_line = offset - from.direction * x;
  const double y = glm::length(off_line);
  const bool is_in_line = y <= kParallel * std::abs(x);
  const GridPoint side = is_in_line ? SideOf(from.direction) : off_line / y;
  if (is_in_line && x > 0) return Arc{side, {1, 0}, radius};

  // The tangent to the point, from the circle's centre at (0, radius).
  const double squared_tangent = x * x + y * (y - 2 * radius);
  if (squared_tangent <= 0) return std::nullopt;
  const double tangent = std::sqrt(squared_tangent);
  const double squared = squared_tangent + radius * radius;
  const double sine = (radius * x + tangent * (y - radius)) / squared;
  if (radius > room_ && x <= 0) return std::nullopt;
  return Arc{side,
             {(tangent * x - radius * (y - radius)) / squared,
              x > 0 ? std::max(0.0, sine) : sine},
             radius};
}

void Airframe::Fly(Arc arc, Flight& flight) const {
  while (arc.angle.cosine < 0 || arc.angle.sine < 0) {
    const GridPoint back = -flight.back().direction;
    flight.push_back(After(
        flight.back(), Arc{arc.side, {0, 1}, arc.radius}.From(flight.back()),
        1 / arc.radius));
    arc = {back, {arc.angle.sine, -arc.angle.cosine}, arc.radius};
  }
  if (arc.angle.sine > kParallel / 16) {
    flight.push_back(
        After(flight.back(), arc.From(flight.back()), 1 / arc.radius));
  }
}

bool Airframe::TurnToFace(const GridPoint& point, Flight& flight) const {
  const std::optional<Arc> arc =
      ArcToFace(flight.back(), point, RadiusAt(flight.back().speed));
  if (arc) Fly(*arc, flight);
  return arc.has_value();
}

bool Airframe::FlyTo(const GridPoint& point, Flight& flight) const {
  if (!TurnToFace(point, flight)) return false;
  FlyStraight(glm::distance(flight.back().point, point), flight);
  flight.back().point = point;
  return true;
}

// In three dimensions, the line between the two turns has no closed form. Each
// turn is aimed at the end of the other, until they agree.
bool Airframe::FlyTo(const Heading& goal, Flight& flight) const {
  constexpr int kMostRounds = 24;
  const FlightState from = flight.back();
  const Heading backwards{goal.point, -goal.direction};
  GridPoint aim = goal.point;
  for (int round = 0; round < kMostRounds; ++round) {
    const std::optional<Arc> first = ArcToFace(from, aim, RadiusAt(from.speed));
    if (!first) return false;
    const Heading exit = first->From(from);
    const std::optional<Arc> last = ArcToFace(backwards, exit.point, radius());
    if (!last) return false;
    const Heading entry = last->From(backwards);
    aim = entry.point;
    if (glm::length(exit.direction + entry.direction) > 4 * kParallel) continue;

    Fly(*first, flight);
    FlyStraight(glm::distance(exit.point, entry.point), flight);
    if (flight.back().speed > cruise_) return false;
    static_cast<Heading&>(flight.back()) = {entry.point, -entry.direction};
    Fly({last->side * last->angle.cosine -
             backwards.direction * last->angle.sine,
         last->angle, radius()},
        flight);
    static_cast<Heading&>(flight.back()) = goal;
    return true;
  }
  return false;
}

bool Airframe::FlyCircle(const GridPoint& side, double radius,
                         Flight& flight) const {
  const FlightState start = flight.back();
  if (start.speed != cruise_ || radius > room_) return false;
  const GridPoint center = start.point + side * radius;
  for (const auto& [outward, ahead] : {std::pair(start.direction, side),
                                       {side, -start.direction},
                                       {-start.direction, -side}}) {
    flight.push_back(
        After(flight.back(), {center + outward * radius, ahead}, 1 / radius));
  }
  flight.push_back(After(flight.back(), start, 1 / radius));
  return true;
}

}  // namespace airlane
