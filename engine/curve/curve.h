// A request for a smooth curve with speeds, and the curve that answers it.
//
//   request.curve = CurveRequest{.max_speed = 12, .velocity = bat_velocity};
//   const Path path = pathfinder.Find(*world.snapshot(), request);
//   // If path.curve is set, be at path.points[i] after path.curve->times[i].
//
// Lengths are in world units, and times in seconds. A curve's points are as
// safe to fly as any path's. These types are plain values, which any thread may
// copy and keep.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/geometry/vec.h"

namespace airlane {

// A limit that is absent gets a value that suits the map's voxel size.
struct CurveRequest {
  std::optional<double> max_speed{};

  // Limits speeding up, braking and turning together.
  std::optional<double> max_acceleration{};

  // The radius of the tightest turn at any speed. For a sharper corner, the
  // agent has to stop.
  std::optional<double> turn_radius{};

  // Above 0, the agent is an aircraft: it cannot hover, so its route is chosen
  // for its limits. This is also its speed at the goal.
  double min_speed = 0;

  Vec3 velocity{0};  // At the start.

  // The next four are for aircraft only.

  // The steepest climb and dive, in degrees. An absent climb means no limit,
  // and an absent dive means the same as the climb.
  std::optional<double> climb_angle{};
  std::optional<double> dive_angle{};

  // The direction in which to pass the goal. It need not be a unit vector.
  std::optional<Vec3> arrive_heading{};

  // Continues the curve past the goal, to a circle that can be flown for ever.
  bool hold = false;

  // Only the banks depend on it. Absent means 9.81.
  std::optional<double> gravity{};
};

// A request's limits, with the defaults filled in.
struct FlightLimits {
  double max_speed = 0;
  double max_acceleration = 0;
  double turn_radius = 0;
  double min_speed = 0;
  double climb_angle = 90;
  double dive_angle = 90;

  // The defaults never stand in the way of an aircraft's other limits.
  static FlightLimits For(const CurveRequest& request, double voxel_size) {
    const double least = request.min_speed;
    const double radius = request.turn_radius.value_or(0);
    const double climb = request.climb_angle.value_or(90);
    return {request.max_speed.value_or(std::max(20 * voxel_size, least)),
            request.max_acceleration.value_or(std::max(
                40 * voxel_size, radius > 0 ? least * least / radius : 0)),
            request.turn_radius.value_or(voxel_size / 2),
            least,
            climb,
            request.dive_angle.value_or(climb)};
  }

  // The same limits in another unit of length.
  FlightLimits In(double unit) const {
    return {max_speed / unit,   max_acceleration / unit,
            turn_radius / unit, min_speed / unit,
            climb_angle,        dive_angle};
  }

  // The radius of the tightest turn at that speed.
  double RadiusAt(double speed) const {
    return std::max(turn_radius, speed * speed / max_acceleration);
  }
  bool operator==(const FlightLimits&) const = default;
};

// The timing of a path's points. Between two points, the acceleration along the
// path is constant.
struct Curve {
  std::vector<double> speeds{};  // One for each point.
  std::vector<double> times{};   // One for each point, from the start.
  FlightLimits limits{};

  // A readable note on which limit could not be kept. Empty if all were. The
  // points are safe to fly either way.
  std::string breach{};

  // One of each for each point: the unit direction of flight, and the bank of a
  // balanced turn on the way to the next point. A bank is in degrees.
  // Rotating the flyer about its heading by that angle leans it into the turn.
  std::vector<Vec3> headings{};
  std::vector<double> banks{};

  // For CurveRequest::hold: the index of the point at the goal, and that of the
  // point at which the circle starts and ends. There is no circle if the
  // aircraft found no room for one.
  std::optional<uint32_t> arrival{};
  std::optional<uint32_t> circle{};

  bool operator==(const Curve&) const = default;
};

}  // namespace airlane
