#include "engine/agents/autopilot.h"

#include <utility>

#include "engine/base/status_macros.h"
#include "engine/search/aircraft/airframe.h"

namespace airlane {
namespace {

// Curves use this share of the acceleration, so that ticks keep the limit too.
constexpr double kPlannedAcceleration = 0.98;

// The most expansions of one search, unless the order gives its own.
constexpr uint32_t kAircraftBudget = 100'000;

// An aircraft looks ahead by this many turn radii, and by at least these
// seconds.
constexpr double kLookAheadRadii = 6;
constexpr double kLookAheadSeconds = 2;

// As shares of the radius: the room that it plans to keep from scheduled bodies
// and other aircraft, and how far a game may move it off its curve.
constexpr double kBodyMargin = 0.5;
constexpr double kStray = 0.125;

}  // namespace

Autopilot::Autopilot(const AgentOptions& options)
    : radius_(options.radius.value_or(0)),
      avoids_(options.avoids),
      limits_(CurveFor(options, {})) {}

CurveRequest Autopilot::CurveFor(const AgentOptions& options,
                                 const std::optional<CurveRequest>& ordered) {
  const CurveRequest own = ordered.value_or(CurveRequest());
  return {.max_speed = options.max_speed,
          .max_acceleration =
              kPlannedAcceleration * options.max_acceleration.value_or(1),
          .turn_radius = options.turn_radius,
          .min_speed = options.min_speed,
          .climb_angle = options.climb_angle,
          .dive_angle = options.dive_angle,
          .arrive_heading = own.arrive_heading,
          .hold = true,
          .gravity = own.gravity};
}

Hazards Autopilot::HazardsFor(const Mover& mover,
                              const StepContext& step) const {
  return {.bodies = step.snapshot.contents().schedules,
          .ignore = mover.walls.access->ignore,
          .separation = {radius_ * (1 + kBodyMargin / 2), step.time_margin()},
          .avoids = avoids_,
          .exempt = timetable_.get()};
}

// A velocity that the game has given is brought within the limits.
Vec3 Autopilot::VelocityOf(const Mover& mover, const StepContext& step) const {
  const std::optional<Motion> motion =
      IsOnCourse(mover) ? MotionAt(step.began()) : std::nullopt;
  const Vec3 velocity =
      ClampLength(motion ? motion->velocity : mover.velocity, mover.max_speed);
  const FlightLimits limits = FlightLimits::For(limits_, 1);
  const Airframe airframe(limits, limits.min_speed, GridPoint(mover.walls.up()),
                          1);
  const GridPoint direction(UnitOrZero(velocity));
  return airframe.ExcessPitch(direction) <= 0
             ? velocity
             : Vec3(airframe.WithinPitch(direction)) * glm::length(velocity);
}

absl::StatusOr<Path> Autopilot::FlyTo(PathRequest request, const Mover& mover,
                                      Planner& planner, const StepContext& step,
                                      Interrupt interrupt) {
  request.start = mover.position;
  request.curve = request.curve.value_or(limits_);
  request.curve->velocity = VelocityOf(mover, step);
  if (request.max_expansions == 0) request.max_expansions = kAircraftBudget;
  const auto find = [&](const Snapshot& snapshot) {
    return planner.Find(snapshot, planner.Parse(snapshot, request), interrupt);
  };
  AIRLANE_ASSIGN_OR_RETURN(Path path, find(step.snapshot));
  if (path.points.empty()) return path;

  // Only a curve that meets something is timed, since that makes it keep to its
  // least speed.
  const Hazards hazards = HazardsFor(mover, step);
  std::vector<double> times = path.curve.value_or(Curve()).times;
  for (double& time : times) time += step.clock;
  if (hazards.FirstAlong(path.points, times)) {
    request.departure = {step.clock, 0, kBodyMargin * radius_,
                         step.time_margin()};
    AIRLANE_ASSIGN_OR_RETURN(Path timed, find(*step.SnapshotWith(hazards)));
    timed.expansions += path.expansions;
    path.expansions = timed.expansions;
    // One that already overlaps another, as at a spawn point, can only fly on.
    if (timed.status != PathStatus::kStartBlocked) path = std::move(timed);
  }
  if (!path.points.empty()) Adopt(path, step);
  return path;
}

absl::StatusOr<Path> Autopilot::Hold(const PathRequest& options,
                                     const Mover& mover, Planner& planner,
                                     const StepContext& step,
                                     Interrupt interrupt) {
  CurveRequest curve = limits_;
  curve.gravity = options.curve.value_or(curve).gravity;
  const PathRequest request{.goal = mover.position,
                            .radius = options.radius,
                            .allow_partial = true,
                            .ignore = options.ignore,
                            .forbidden_zones = options.forbidden_zones,
                            .altitude = options.altitude,
                            .curve = curve};
  absl::StatusOr<Path> path = FlyTo(request, mover, planner, step, interrupt);
  ForgetGoal();
  return path;
}

void Autopilot::Adopt(const Path& path, const StepContext& step) {
  points_ = path.points;
  curve_ = path.curve.value_or(Curve());
  began_ = step.began();
  arrival_ = path.status == PathStatus::kComplete
                 ? began_ + curve_.times[curve_.arrival.value_or(0)]
                 : kInfinity;
  planned_changes_ = step.changes;
  turn_radius_ = curve_.limits.RadiusAt(curve_.limits.min_speed);
  expected_ = points_.front();

  // Between two keys, a change of speed or an arc takes it a little off its
  // timetable, which the others' margins cover.
  Schedule schedule{.loop = curve_.circle.has_value()};
  size_t loop_start = 0;
  for (size_t i = 0; i < points_.size(); ++i) {
    const double seconds = i == 0 ? 0 : curve_.times[i] - curve_.times[i - 1];
    const double lag =
        i == 0
            ? 0
            : std::abs(curve_.speeds[i] - curve_.speeds[i - 1]) * seconds / 8;
    const double parts =
        radius_ > 0 ? std::min(16.0, std::ceil(std::sqrt(16 * lag / radius_)))
                    : 1;
    for (int part = 1; part < parts; ++part) {
      const double time = began_ + curve_.times[i - 1] + seconds * part / parts;
      schedule.keys.push_back(
          {time, {MotionAt(time).value_or(Motion{points_[i], {}}).position}});
    }
    if (i == curve_.circle) loop_start = schedule.keys.size();
    schedule.keys.push_back({began_ + curve_.times[i], {points_[i]}});
  }
  const double size =
      std::max(radius_, step.snapshot.map().grid().voxel_size() / 2);
  timetable_ = Timetable::Create(Solid::Create(Sphere{size}, {})->form(),
                                 std::move(schedule), loop_start)
                   .value_or(nullptr);
}

// A cubic through two samples, along their headings, follows their arc closely.
double Autopilot::OwnTime(double time) const {
  time -= began_;
  if (!curve_.circle || time < curve_.times.back()) return time;
  const double first = curve_.times[*curve_.circle];
  return first + std::fmod(time - first, curve_.times.back() - first);
}

void Autopilot::AppendCurve(const Vec3& position, double time,
                            std::vector<Vec3>& points) const {
  if (!MotionAt(time)) return;
  const auto next = std::ranges::upper_bound(curve_.times, OwnTime(time)) -
                    curve_.times.begin();
  points.push_back(position);
  points.insert(points.end(), points_.begin() + next, points_.end());
  if (curve_.circle && std::cmp_less(*curve_.circle, next)) {
    points.insert(points.end(), points_.begin() + *curve_.circle,
                  points_.begin() + next);
  }
}

std::optional<Autopilot::Motion> Autopilot::MotionAt(double time) const {
  const std::vector<double>& times = curve_.times;
  time = OwnTime(time);
  if (points_.empty() || (time >= times.back() && !curve_.circle)) {
    return std::nullopt;
  }
  const auto to = static_cast<size_t>(
      std::upper_bound(times.begin() + 1, times.end() - 1, time) -
      times.begin());
  const size_t from = to - 1;
  const double share =
      std::clamp((time - times[from]) / (times[to] - times[from]), 0.0, 1.0);
  const double speed =
      curve_.speeds[from] + (curve_.speeds[to] - curve_.speeds[from]) * share;
  const double s = share * (curve_.speeds[from] + speed) /
                   (curve_.speeds[from] + curve_.speeds[to]);
  const Vec3 chord = points_[to] - points_[from];
  const Vec3 out = curve_.headings[from] * glm::length(chord) - chord;
  const Vec3 in = curve_.headings[to] * glm::length(chord) - chord;
  return Motion{
      points_[from] + chord * s + (out * (1 - s) - in * s) * (s * (1 - s)),
      UnitOrZero(chord + out * ((1 - s) * (1 - 3 * s)) +
                 in * (s * (3 * s - 2))) *
          speed,
      curve_.banks[from]};
}

bool Autopilot::IsOnCourse(const Mover& mover) const {
  return !points_.empty() &&
         glm::distance(mover.position, expected_) <= kStray * mover.radius;
}

bool Autopilot::IsSafe(const Mover& mover, const StepContext& step) const {
  if (!IsOnCourse(mover)) return false;
  const FlightLimits& limits = curve_.limits;
  const double speed = std::max(limits.min_speed, glm::length(mover.velocity));
  const double horizon = std::max(
      kLookAheadSeconds, kLookAheadRadii * limits.RadiusAt(speed) / speed);
  if (!MotionAt(step.began() + horizon)) return false;
  const bool has_changed = step.changes != planned_changes_;
  const Hazards hazards = HazardsFor(mover, step);
  if (!has_changed && hazards.bodies.size() <= 1) return true;

  // Each chord is short enough to stray from its arc by a small share of the
  // radius.
  const double chord = std::sqrt(turn_radius_ * mover.radius / 2);
  const int count = static_cast<int>(
      std::clamp(horizon * limits.max_speed / chord, 1.0, 256.0));
  TimedPoint from{mover.position, step.clock};
  for (int i = 1; i <= count; ++i) {
    const double ahead = horizon * i / count;
    const TimedPoint to{MotionAt(step.began() + ahead)
                            .value_or(Motion{from.point, {}})
                            .position,
                        step.clock + ahead};
    if (hazards.FirstOn(from, to) ||
        (has_changed && !mover.walls.IsOpen(from.point, to.point) &&
         mover.walls.SweepBarriers(from.point, to.point,
                                   (1 - kStray) * radius_))) {
      return false;
    }
    from = to;
  }
  return true;
}

void Autopilot::Steer(Mover& mover, const StepContext& step) {
  const std::optional<Motion> next =
      IsOnCourse(mover) ? MotionAt(step.now) : std::nullopt;
  bank_ = next ? next->bank : 0;
  // An arc is a little longer than the chords by which its speeds were planned.
  if (next) {
    mover.velocity = ClampLength(
        (next->position - mover.position) / step.seconds, mover.max_speed);
  }
  expected_ =
      next ? next->position : mover.position + mover.velocity * step.seconds;
  const bool is_blocked =
      (!next || step.changes != planned_changes_) &&
      !mover.walls.IsOpen(mover.position, expected_) &&
      mover.walls.SweepBarriers(mover.position, expected_, radius_);
  if (is_blocked) mover.velocity = Vec3(0);
  if (next && !is_blocked) return;
  points_.clear();
  timetable_ = nullptr;
  ForgetGoal();
}

bool Autopilot::TakeArrival(const StepContext& step) {
  if (step.now < arrival_) return false;
  ForgetGoal();
  return true;
}

}  // namespace airlane
