#include "engine/agents/itinerary.h"

#include "engine/avoidance/moving_solids.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

// The share of its top speed at which an agent plans. The rest lets it catch
// up.
constexpr double kPlannedSpeed = 0.85;

// The most expansions of one timed search.
constexpr uint32_t kTimedBudget = 40'000;

// How far an agent falls behind a timed path as it starts or turns, and some
// more.
double FullMarginOf(const Mover& mover) {
  return mover.radius / 2 +
         mover.max_speed * mover.max_speed / (2 * mover.max_acceleration);
}

}  // namespace

Hazards Itinerary::HazardsFor(const Mover& mover, const Timetable* target,
                              const StepContext& step) {
  return {.bodies = step.snapshot.contents().schedules,
          .ignore = mover.walls.access->ignore,
          .separation = {mover.walls.radius, step.time_margin()},
          .avoids = mover.avoids,
          .exempt = target};
}

bool Itinerary::IsNeededFor(std::span<const Vec3> points, const Mover& mover,
                            const Hazards& hazards) {
  Hazards wide = hazards;
  wide.separation.radius += mover.radius;
  return std::ranges::adjacent_find(points,
                                    [&](const Vec3& from, const Vec3& to) {
                                      return wide.MayCross(from, to);
                                    }) != points.end();
}

absl::StatusOr<Path> Itinerary::Plan(PathRequest request, const Mover& mover,
                                     const Hazards& hazards, Planner& planner,
                                     const StepContext& step,
                                     Interrupt interrupt) {
  Clear();
  const SnapshotPtr snapshot = step.SnapshotWith(hazards);
  request.max_expansions = kTimedBudget;
  request.allow_partial = request.links = false;
  request.curve.reset();
  Path path;
  uint32_t expansions = 0;
  for (const double margin : {FullMarginOf(mover), mover.radius / 2, 0.0}) {
    margin_ = margin;
    request.departure = {step.clock, kPlannedSpeed * mover.max_speed, margin,
                         step.time_margin()};
    AIRLANE_ASSIGN_OR_RETURN(
        path,
        planner.Find(*snapshot, planner.Parse(*snapshot, request), interrupt));
    expansions += path.expansions;
    if (!path.failure || path.failure->cause != Failure::Cause::kBody) break;
  }
  path.expansions = expansions;
  if (path.status == PathStatus::kComplete) {
    points_ = path.points;
    times_ = path.times;
    segment_ = 0;
    time_to_dodge_ = TimeToDodge(mover, hazards);
  }
  return path;
}

bool Itinerary::Advance(double time) {
  const size_t before = segment_;
  while (segment_ + 1 < points_.size() && times_[segment_ + 1] <= time) {
    ++segment_;
  }
  if (segment_ + 1 == points_.size()) Clear();
  return segment_ != before;
}

Vec3 Itinerary::PointAt(double time) const {
  size_t i = segment_;
  while (i + 2 < points_.size() && times_[i + 1] < time) ++i;
  return PositionAt({points_[i], times_[i]}, {points_[i + 1], times_[i + 1]},
                    std::clamp(time, times_[i], times_[i + 1]));
}

// A timed path promises nothing after its end, so it may arrive just before a
// body does.
double Itinerary::TimeToDodge(const Mover& mover,
                              const Hazards& hazards) const {
  const std::optional<Encounter> met =
      hazards.FirstOn({points_.back(), times_.back()},
                      {points_.back(), times_.back() + kMostSecondsToDodge});
  return met ? met->time - SecondsToDodge(mover, *met->body->timetable)
             : kInfinity;
}

bool Itinerary::IsKeptBy(const Mover& mover, double time) const {
  return time >= times_[segment_] && time < time_to_dodge_ &&
         glm::distance(mover.position, PointAt(time)) <= 0.75 * margin_;
}

bool Itinerary::IsThreatened(const Mover& mover, const Hazards& hazards,
                             double time) const {
  TimedPoint from{PointAt(time), std::max(time, times_[segment_])};
  for (size_t i = segment_ + 1; i < points_.size(); ++i) {
    const TimedPoint to{points_[i], std::max(times_[i], from.time)};
    if (hazards.FirstOn(std::exchange(from, to), to, 0.9 * margin_)) {
      return true;
    }
  }
  return TimeToDodge(mover, hazards) < time_to_dodge_;
}

// It heads for where it should be a little later, which starts each change of
// velocity early enough.
Vec3 Itinerary::WishFor(const Mover& mover, const StepContext& step) const {
  const double lead =
      step.seconds + 0.6 * mover.max_speed / mover.max_acceleration;
  const Vec3 target = PointAt(step.clock + lead);
  const double speed =
      std::min(mover.max_speed, glm::distance(mover.position, target) / lead);
  const Vec3& corner = points_[segment_ + 1];
  const bool cuts_wall =
      times_[segment_ + 1] < step.clock + lead &&
      !mover.walls.IsOpen(mover.position, target) &&
      glm::distance(mover.position, corner) > speed * step.seconds;
  return UnitOrZero((cuts_wall ? corner : target) - mover.position) * speed;
}

}  // namespace airlane
