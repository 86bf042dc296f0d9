#include "tests/support/flight.h"

#include <cmath>
#include <numbers>

namespace airlane {
namespace {

constexpr double kSharpest = 10 * std::numbers::pi / 180;

// What differences of nearby points may be off by.
constexpr double kForgiven = 1.005;

double AngleBetween(const Vec3& a, const Vec3& b) {
  return std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b));
}

// That of the circle through a point and its two neighbours.
double CurvatureAt(const std::vector<Vec3>& points, size_t i) {
  if (i == 0 || i + 1 == points.size()) return 0;
  return 2 *
         std::sin(AngleBetween(points[i] - points[i - 1],
                               points[i + 1] - points[i])) /
         glm::distance(points[i - 1], points[i + 1]);
}

}  // namespace

testing::AssertionResult KeepsToItsLimits(const Path& path,
                                          const Vec3& velocity) {
  const std::vector<Vec3>& points = path.points;
  if (!path.curve || path.curve->speeds.size() != points.size() ||
      path.curve->times.size() != points.size()) {
    return testing::AssertionFailure() << "there is no speed for each point";
  }
  const std::vector<double>& speeds = path.curve->speeds;
  const std::vector<double>& times = path.curve->times;
  const FlightLimits& limits = path.curve->limits;
  const auto fault = [&](size_t i, const char* what, double value) {
    return testing::AssertionFailure()
           << "at point " << i << " of " << points.size() << ", " << what
           << " is " << value;
  };
  if (std::abs(speeds[0] - glm::length(velocity)) > 1e-9 * limits.max_speed) {
    return fault(0, "the speed", speeds[0]);
  }
  if (const double angle = AngleBetween(velocity, points[1] - points[0]);
      speeds[0] > 0 && angle > kSharpest / 2) {
    return fault(0, "the angle to the velocity", angle);
  }
  // A timed aircraft keeps its speed, and a partial path may leave no room to
  // brake.
  const bool may_end_fast =
      limits.min_speed > 0 &&
      (!path.times.empty() || path.status == PathStatus::kPartial);
  if (!may_end_fast && speeds.back() > limits.min_speed * kForgiven) {
    return fault(points.size() - 1, "the speed", speeds.back());
  }

  const auto bend = [&](size_t i) {
    return speeds[i] > 0 ? CurvatureAt(points, i) : 0;
  };
  for (size_t i = 1; i < points.size(); ++i) {
    const Vec3 step = points[i] - points[i - 1];
    const double length = glm::length(step);
    // The two ends of a path that goes nowhere may differ by a rounding.
    if (points.size() == 2 && length <= 1e-14 * glm::length(points[0])) break;
    const double seconds = times[i] - times[i - 1];
    if (!(std::abs((speeds[i - 1] + speeds[i]) / 2 * seconds / length - 1) <
          1e-3)) {
      return fault(i, "the time since the last", seconds);
    }
    const double least = std::min(limits.min_speed, speeds[i - 1]);
    if (speeds[i] > limits.max_speed * (1 + 1e-9) ||
        (path.curve->breach.empty() && speeds[i] * kForgiven < least)) {
      return fault(i, "the speed", speeds[i]);
    }
    double acceleration =
        std::max(speeds[i] * speeds[i] * bend(i),
                 std::abs(speeds[i] - speeds[i - 1]) / seconds);
    if (i + 1 < points.size()) {
      // Turning and changing speed together, from the points and times alone.
      const Vec3 next_velocity =
          (points[i + 1] - points[i]) / (times[i + 1] - times[i]);
      acceleration = std::max(acceleration,
                              2 * glm::distance(next_velocity, step / seconds) /
                                  (times[i + 1] - times[i - 1]));
    }
    if (acceleration > limits.max_acceleration * kForgiven) {
      return fault(i, "the acceleration", acceleration);
    }
    if (speeds[i] == 0 || i + 1 == points.size()) continue;
    if (const double angle = AngleBetween(step, points[i + 1] - points[i]);
        angle > kSharpest) {
      return fault(i, "the turn", angle);
    }
    if (bend(i) * limits.turn_radius > kForgiven) {
      return fault(i, "the radius", 1 / bend(i));
    }
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult FliesLikeAnAircraft(const Path& path,
                                             const Vec3& velocity) {
  if (path.points.size() == 2 && path.points[0] == path.points[1]) {
    return testing::AssertionSuccess();
  }
  if (auto kept = KeepsToItsLimits(path, velocity); !kept) return kept;
  const Curve curve = path.curve.value();
  if (!curve.breach.empty()) return testing::AssertionFailure() << curve.breach;
  for (size_t i = 1; i < path.points.size(); ++i) {
    const Vec3 step = path.points[i] - path.points[i - 1];
    const double pitch =
        90 - AngleBetween(step, {0, 1, 0}) * 180 / std::numbers::pi;
    if (pitch > curve.limits.climb_angle + 0.05 ||
        -pitch > curve.limits.dive_angle + 0.05) {
      return testing::AssertionFailure()
             << "the pitch to point " << i << " is " << pitch;
    }
    const double off = std::max(AngleBetween(step, curve.headings.at(i - 1)),
                                AngleBetween(step, curve.headings.at(i)));
    if (off > kSharpest / 2) {
      return testing::AssertionFailure()
             << "a heading is off by " << off << " at point " << i;
    }
  }
  return testing::AssertionSuccess();
}

double ExcessOver(const Path& path, const Vec3& point) {
  double excess = kInfinity;
  for (size_t i = 0; i < path.clearances.size(); ++i) {
    const Vec3 closest =
        ClosestOnSegment(path.points[i], path.points[i + 1], point);
    excess =
        std::min(excess, glm::distance(point, closest) - path.clearances[i]);
  }
  return excess;
}

}  // namespace airlane
