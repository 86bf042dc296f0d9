// What a caller asks of a curve, and what it gets. World units and seconds.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/geometry/vec.h"

namespace airlane {

// A limit that is absent gets a value that suits the map's voxel size.
struct CurveRequest {
  std::optional<double> max_speed{};

  // Of speeding up, braking and turning together.
  std::optional<double> max_acceleration{};

  // The tightest turn at any speed. For a sharper one the agent has to stop.
  std::optional<double> turn_radius{};

  // For an agent that cannot hover. It is also the speed at the goal.
  double min_speed = 0;

  Vec3 velocity{0};  // At the start.
};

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

// How to fly the points of a path. From each to the next, the speed changes at
// a steady rate.
struct Curve {
  std::vector<double> speeds{};  // One for each point.
  std::vector<double> times{};   // Likewise, from the start.
  FlightLimits limits{};

  // Says, for people, which limit cannot be kept. Empty if they all are. The
  // points are safe to fly either way.
  std::string breach{};

  bool operator==(const Curve&) const = default;
};

}  // namespace airlane
