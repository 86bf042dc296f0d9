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

  // For an agent that cannot hover. It is also the speed at the goal.
  double min_speed = 0;

  Vec3 velocity{0};  // At the start.
};

// A request's limits, with the defaults filled in.
struct FlightLimits {
  double max_speed = 0;
  double max_acceleration = 0;
  double turn_radius = 0;
  double min_speed = 0;

  static FlightLimits For(const CurveRequest& request, double voxel_size) {
    return {request.max_speed.value_or(20 * voxel_size),
            request.max_acceleration.value_or(40 * voxel_size),
            request.turn_radius.value_or(voxel_size / 2), request.min_speed};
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

  bool operator==(const Curve&) const = default;
};

}  // namespace airlane
