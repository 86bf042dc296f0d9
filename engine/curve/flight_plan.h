// Turns a polyline into a curve with speeds, for a flyer that can hover. It
// picks a lead-in from the agent's velocity (lead_in.h), rounds the corners
// (rounding.h), and plans the speeds (speed_profile.h).
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "engine/curve/rounding.h"

namespace airlane {

// A curve and its speeds, in voxels.
struct FlightPlan {
  Track track;
  std::vector<double> speeds;
  std::string breach{};  // As in Curve.
};

// Finds a clear polyline from a point to the path's end, if there is one.
using Reroute = absl::FunctionRef<std::optional<Anchors>(const GridPoint&)>;

// Turns a clear polyline into a clear curve that leaves with `velocity`. If no
// such curve is found, the plan starts from rest, and says so.
FlightPlan PlanFlight(const Airspace& airspace, const FlightLimits& limits,
                      const Anchors& anchors, const GridPoint& velocity,
                      Reroute reroute);

}  // namespace airlane
