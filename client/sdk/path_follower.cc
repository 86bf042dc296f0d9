#include "client/sdk/path_follower.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/avoidance/braking.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

// Of a clearance, the share that it aims within, and that it stays within.
constexpr double kAimShare = 0.5;
constexpr double kSafeShare = 0.9;

// It looks this many stopping distances ahead.
constexpr double kLookAhead = 1.25;

// What a course's sums may lose to rounding, as a share of its length.
constexpr double kHair = 1e-12;

// Speeding up gets only what turning leaves, or the agent would miss its aim.
Vec3 Toward(const Vec3& wish, const Vec3& velocity, double most_change) {
  const Vec3 way = UnitOrZero(wish);
  const double gain = glm::dot(wish - velocity, way);
  if (gain <= 0 || glm::dot(velocity, way) < 0) {
    return velocity + ClampLength(wish - velocity, most_change);
  }
  const Vec3 turn = ClampLength(wish - velocity - way * gain, most_change);
  const double left =
      std::sqrt(std::max(0.0, most_change * most_change - LengthSquared(turn)));
  const Vec3 turned = velocity + turn + way * std::min(gain, left);
  return ClampLength(turned,
                     std::max(glm::length(wish), glm::length(velocity)));
}

}  // namespace

absl::StatusOr<PathFollower> PathFollower::Create(
    const FollowerOptions& options) {
  for (const auto& [name, value] :
       {std::pair("max_speed", options.max_speed),
        {"max_acceleration", options.max_acceleration},
        {"arrival_distance", options.arrival_distance},
        {"off_course_distance", options.off_course_distance},
        {"stuck_seconds", options.stuck_seconds},
        {"assumed_clearance", options.assumed_clearance}}) {
    AIRLANE_RETURN_IF_ERROR(CheckPositive(name, value));
  }
  return PathFollower(options);
}

void PathFollower::Follow(const Path& path) {
  Course course;
  if (!course_.empty() && path.points.size() >= 2) {
    const double ahead =
        progress_ + kLookAhead * StoppingDistance(options_.max_speed, 0);
    const Course::Nearest fork =
        course_.NearestTo(path.points.front(), {0, progress_});
    if (fork.excess <= 0) {
      course = course_.Reversed({fork.along, ahead});
      course.Append(
          {course_.PointAt(fork.along), path.points.front(), -fork.excess});
    }
    progress_ = std::max(0.0, std::min(ahead, course_.length()) - progress_);
  }
  path_start_ = course.length();
  progress_ = std::min(progress_, path_start_);

  const size_t count = path.points.size();
  const bool has_speeds = path.curve && path.curve->speeds.size() == count;
  std::vector<double> distances = {path_start_};
  for (size_t i = 1; i < count; ++i) {
    Course::Segment segment{path.points[i - 1], path.points[i],
                            path.clearances.size() + 1 == count
                                ? path.clearances[i - 1]
                                : options_.assumed_clearance};
    if (has_speeds) {
      segment.from_speed = path.curve->speeds[i - 1];
      segment.to_speed = path.curve->speeds[i];
    }
    course.Append(segment);
    distances.push_back(course.length());
  }
  vias_.clear();
  for (const uint32_t via : path.via_indices) {
    if (via < count) vias_.insert(vias_.begin(), distances[via]);
  }
  course_ = std::move(course);
  leg_start_ = path_start_;
  last_position_.reset();
  last_gained_.reset();
  if (course_.empty()) watch_ = {};
}

Steering PathFollower::Steer(const Vec3& position, const Vec3& velocity,
                             double seconds) {
  if (!std::isfinite(LengthSquared(position) + LengthSquared(velocity) +
                     seconds)) {
    return {.state = FollowState::kOffCourse};
  }
  Steering steering{.velocity = velocity, .aim = position};
  seconds = std::max(seconds, 0.0);
  const double most_change = options_.max_acceleration * seconds;
  const Vec3 braked = velocity - ClampLength(velocity, most_change);
  const auto finish = [&](const Vec3& chosen) {
    steering.velocity = chosen;
    if (seconds > 0) steering.acceleration = (chosen - velocity) / seconds;
    return steering;
  };
  if (course_.empty()) return finish(braked);

  const double speed = glm::length(velocity);
  const double look_ahead =
      kLookAhead *
          StoppingDistance(
              std::min(options_.max_speed, speed + 2 * most_change), seconds) +
      options_.arrival_distance;
  const Course::Nearest nearest = Locate(position, look_ahead);
  // A segment with no clearance holds no flight, not even one along it.
  const bool has_room = nearest.excess < 0;
  // An agent that avoidance keeps pushing off its path must still get on, so it
  // rejoins the path at a slant.
  const double aim =
      has_room ? AimFrom(position, look_ahead)
               : std::min({progress_ + std::max(look_ahead, off_path_),
                           course_.SegmentAt(progress_).end, next_stop()});
  steering.aim = course_.PointAt(aim);
  steering.distance_left = course_.length() - progress_;
  const double reach = options_.arrival_distance;
  steering.state = StateAt(
      nearest,
      vias_.empty() && steering.distance_left <= reach &&
          glm::distance(position, course_.PointAt(kInfinity)) <= reach &&
          StoppingDistance(speed, 0) <= reach,
      speed, seconds);

  const Vec3 wished =
      Toward(Wish(position, velocity, aim, seconds), velocity, most_change);
  if (!has_room) return finish(wished);
  for (const double share : {1.0, 0.6, 0.3, 0.1}) {
    const Vec3 chosen = braked + (wished - braked) * share;
    const double distance = StoppingDistance(glm::length(chosen), seconds);
    if (course_.Holds(position, position + UnitOrZero(chosen) * distance,
                      kSafeShare, Around(2 * look_ahead))) {
      return finish(chosen);
    }
  }
  return finish(braked);
}

double PathFollower::StoppingDistance(double speed, double seconds) const {
  return Braking(options_.max_acceleration, seconds).DistanceAt(speed);
}

double PathFollower::SpeedToStopWithin(double distance, double seconds) const {
  return Braking(options_.max_acceleration, seconds)
      .SpeedToStopWithin(distance);
}

Course::Window PathFollower::Around(double distance) const {
  distance += 2 * off_path_;
  const double from = progress_ - distance;
  return {from < path_start_ ? 0 : from,
          std::max(progress_, leg_start_) + distance};
}

Course::Nearest PathFollower::Locate(const Vec3& position, double look_ahead) {
  // A new path may have begun some way back, and a game may move an agent.
  const double flown = glm::distance(
      position, last_position_.value_or(course_.PointAt(path_start_)));
  last_position_ = position;
  const Course::Window near = Around(2 * flown + look_ahead);
  Course::Nearest nearest = course_.NearestTo(
      position, {std::max(near.from, leg_start_),
                 std::min(near.to, next_stop() * (1 - kHair))});
  // It may not have reached the leg's own capsules yet.
  if (nearest.excess > 0 && near.from < leg_start_ && leg_start_ > 0) {
    const Course::Nearest back =
        course_.NearestTo(position, {near.from, leg_start_ * (1 - kHair)});
    if (back.excess < nearest.excess) nearest = back;
  }
  progress_ = nearest.along;
  off_path_ = nearest.distance;
  // It may swing wide of a via point, into the capsules beyond it.
  if (nearest.excess > 0) {
    nearest.excess =
        std::min(nearest.excess,
                 course_.NearestTo(position, Around(2 * look_ahead)).excess);
  }

  // An agent at speed may step over a via point.
  while (!vias_.empty() &&
         vias_.back() - progress_ <= options_.arrival_distance + flown &&
         glm::distance(position, course_.PointAt(vias_.back())) <=
             options_.arrival_distance + flown) {
    leg_start_ = vias_.back();
    vias_.pop_back();
  }
  return nearest;
}

// The farthest place that a straight flight within the tube reaches.
double PathFollower::AimFrom(const Vec3& position, double look_ahead) const {
  double unseen =
      std::min(std::max(progress_, leg_start_) + look_ahead, next_stop());
  const Course::Window window = Around(look_ahead);
  const auto sees = [&](double along) {
    return course_.Holds(position, course_.PointAt(along), kAimShare, window);
  };
  if (sees(unseen)) return unseen;
  // The capsule that holds the agent holds the way to its own end too.
  double seen = std::min(unseen, course_.SegmentAt(progress_).end);
  if (!sees(seen)) seen = progress_;
  for (int halving = 0; halving < 6; ++halving) {
    const double middle = (seen + unseen) / 2;
    (sees(middle) ? seen : unseen) = middle;
  }
  return seen;
}

Vec3 PathFollower::Wish(const Vec3& position, const Vec3& velocity, double aim,
                        double seconds) const {
  const Vec3 offset = course_.PointAt(aim) - position;
  double distance = glm::length(offset);
  const double miss = glm::length(glm::cross(offset, UnitOrZero(velocity)));
  if (!vias_.empty() && aim == vias_.back() &&
      miss <= options_.arrival_distance) {
    // It need not stop at a via point, the less so the straighter the way on.
    const Course::Segment& next = course_.SegmentAt(aim);
    const double straightness = std::max(
        0.0, glm::dot(UnitOrZero(offset), UnitOrZero(next.to - next.from)));
    distance += straightness * straightness *
                std::min(StoppingDistance(options_.max_speed, seconds),
                         course_.length() - aim);
  }
  // A curve's speed is 0 where it starts and stops, so it reads a little ahead.
  const double planned = std::max({course_.SpeedAt(progress_),
                                   course_.SpeedAt((progress_ + aim) / 2),
                                   SpeedToStopWithin(off_path_, seconds),
                                   options_.max_acceleration * seconds});
  return UnitOrZero(offset) * std::min({options_.max_speed, planned,
                                        SpeedToStopWithin(distance, seconds)});
}

FollowState PathFollower::StateAt(const Course::Nearest& nearest,
                                  bool has_arrived, double speed,
                                  double seconds) {
  const double gained = progress_ - off_path_;
  if (has_arrived) watch_ = {};
  // It may have to brake, and come back, before it gains again.
  if (watch_.stalled_seconds() == 0) {
    turn_back_seconds_ = 3 * speed / options_.max_acceleration;
  }
  watch_.Note(gained - std::exchange(last_gained_, gained).value_or(gained),
              std::min(options_.arrival_distance,
                       options_.max_speed * options_.stuck_seconds / 8),
              seconds);
  if (has_arrived) return FollowState::kArrived;
  if (watch_.stalled_seconds() > options_.stuck_seconds + turn_back_seconds_) {
    return FollowState::kStuck;
  }
  return nearest.excess > options_.off_course_distance
             ? FollowState::kOffCourse
             : FollowState::kFollowing;
}

}  // namespace airlane
