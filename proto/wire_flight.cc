#include "proto/wire.h"

namespace airlane {
namespace {

using Options = v1::SearchOptions;

// The enums have the same values as the proto's, so a cast converts them.
static_assert(
    static_cast<int>(Algorithm::kGreedy) == Options::ALGORITHM_GREEDY &&
    static_cast<int>(Algorithm::kDijkstra) == Options::ALGORITHM_DIJKSTRA &&
    static_cast<int>(Heuristic::kEuclidean) == Options::HEURISTIC_EUCLIDEAN &&
    static_cast<int>(Heuristic::kManhattan) == Options::HEURISTIC_MANHATTAN &&
    static_cast<int>(Graph::kLeaves) == Options::GRAPH_LEAVES &&
    static_cast<int>(Graph::kVoxels) == Options::GRAPH_VOXELS &&
    static_cast<int>(Waypoints::kCenters) == Options::WAYPOINTS_CENTERS &&
    static_cast<int>(Smoothing::kStringPulling) ==
        Options::SMOOTHING_STRING_PULLING &&
    static_cast<int>(Smoothing::kNone) == Options::SMOOTHING_NONE);

}  // namespace

void ToWire(const AltitudeBand& band, v1::AltitudeBand& out) {
  if (band.lowest) out.set_lowest(*band.lowest);
  if (band.highest) out.set_highest(*band.highest);
}

AltitudeBand FromWire(const v1::AltitudeBand& band) {
  return {IfPresent(band.has_lowest(), band.lowest()),
          IfPresent(band.has_highest(), band.highest())};
}

void ToWire(const CurveRequest& request, v1::CurveRequest& out) {
  if (request.max_speed) out.set_max_speed(*request.max_speed);
  if (request.max_acceleration) {
    out.set_max_acceleration(*request.max_acceleration);
  }
  if (request.turn_radius) out.set_turn_radius(*request.turn_radius);
  out.set_min_speed(request.min_speed);
  ToWire(request.velocity, *out.mutable_velocity());
}

CurveRequest FromWire(const v1::CurveRequest& request) {
  return {IfPresent(request.has_max_speed(), request.max_speed()),
          IfPresent(request.has_max_acceleration(), request.max_acceleration()),
          IfPresent(request.has_turn_radius(), request.turn_radius()),
          request.min_speed(), FromWire(request.velocity())};
}

void ToWire(const Curve& curve, v1::Curve& out) {
  out.mutable_speeds()->Assign(curve.speeds.begin(), curve.speeds.end());
  out.mutable_times()->Assign(curve.times.begin(), curve.times.end());
  out.set_max_speed(curve.limits.max_speed);
  out.set_max_acceleration(curve.limits.max_acceleration);
  out.set_turn_radius(curve.limits.turn_radius);
  out.set_min_speed(curve.limits.min_speed);
  out.set_within_limits(curve.breach.empty());
  out.set_breach(curve.breach);
}

Curve FromWire(const v1::Curve& curve) {
  return {{curve.speeds().begin(), curve.speeds().end()},
          {curve.times().begin(), curve.times().end()},
          {curve.max_speed(), curve.max_acceleration(), curve.turn_radius(),
           curve.min_speed()},
          curve.breach()};
}

void ToWire(const SearchOptions& options, v1::SearchOptions& out) {
  out.set_algorithm(static_cast<Options::Algorithm>(options.algorithm));
  out.set_heuristic(static_cast<Options::Heuristic>(options.heuristic));
  if (options.weight) out.set_weight(*options.weight);
  out.set_unit_cost(options.unit_cost);
  out.set_large_cell_bias(options.large_cell_bias);
  out.set_graph(static_cast<Options::Graph>(options.graph));
  out.set_waypoints(static_cast<Options::Waypoints>(options.waypoints));
  out.set_smoothing(static_cast<Options::Smoothing>(options.smoothing));
}

absl::StatusOr<SearchOptions> FromWire(const v1::SearchOptions& options) {
  for (const auto& [is_known, what] :
       {std::pair(Options::Algorithm_IsValid(options.algorithm()),
                  "an algorithm"),
        {Options::Heuristic_IsValid(options.heuristic()), "a heuristic"},
        {Options::Graph_IsValid(options.graph()), "a graph"},
        {Options::Waypoints_IsValid(options.waypoints()),
         "a kind of waypoints"},
        {Options::Smoothing_IsValid(options.smoothing()),
         "a kind of smoothing"}}) {
    if (!is_known) {
      return Missing(std::string(what) + " that this server knows");
    }
  }
  return SearchOptions{static_cast<Algorithm>(options.algorithm()),
                       static_cast<Heuristic>(options.heuristic()),
                       IfPresent(options.has_weight(), options.weight()),
                       options.unit_cost(),
                       options.large_cell_bias(),
                       static_cast<Graph>(options.graph()),
                       static_cast<Waypoints>(options.waypoints()),
                       static_cast<Smoothing>(options.smoothing())};
}

void ToWire(const Trace& trace, v1::Trace& out) {
  for (const Aabb& cell : trace.cells) ToWire(cell, *out.add_cells());
  ToWire(trace.raw_points, *out.mutable_raw_points());
}

Trace FromWire(const v1::Trace& trace) {
  Trace out{.raw_points = FromWire(trace.raw_points())};
  for (const v1::Bounds& cell : trace.cells()) {
    out.cells.push_back(FromWire(cell));
  }
  return out;
}

}  // namespace airlane
