// The layouts of path requests and paths. See wire.h.
#pragma once

#include "airlane/v1/paths.pb.h"
#include "engine/flight/route.h"
#include "engine/search/path.h"
#include "proto/wire_geometry.h"

namespace airlane {

constexpr auto LayoutOf(Wire<v1::Ignore>) {
  return Fields<Ignore>(WIRE(names), WIRE(tags));
}

constexpr auto LayoutOf(Wire<v1::AltitudeBand>) {
  return Fields<AltitudeBand>(WIRE(lowest), WIRE(highest));
}

constexpr auto LayoutOf(Wire<v1::ZoneCost>) {
  return Fields<ZoneCost>(WIRE(tag), WIRE(multiplier));
}

constexpr auto LayoutOf(Wire<v1::WalkerChoice>) {
  return Fields<WalkerChoice>(WIRE(radius), WIRE(height), WIRE(step),
                              WIRE(max_slope));
}

constexpr auto LayoutOf(Wire<v1::MixedCosts>) {
  return Fields<MixedCosts>(WIRE(fly), WIRE(walk), WIRE(take_off));
}

constexpr auto LayoutOf(Wire<v1::CurveRequest>) {
  return Fields<CurveRequest>(
      WIRE(max_speed), WIRE(max_acceleration), WIRE(turn_radius),
      WIRE(min_speed), WIRE(velocity), WIRE(climb_angle), WIRE(dive_angle),
      WIRE(arrive_heading), WIRE(hold), WIRE(gravity));
}

constexpr auto LayoutOf(Wire<v1::Departure>) {
  return Fields<Departure>(WIRE(time), WIRE(speed), WIRE(margin),
                           WIRE(time_margin));
}

// Fields that several messages have. Each is sent only if it is in use.
constexpr auto IgnoreField() { return WIRE_IF(ignore, !it.ignore.empty()); }
constexpr auto AltitudeField() {
  return WIRE_IF(altitude, it.altitude.is_limited());
}
constexpr auto SnapField() {
  return WIRE_IF(snap_distance, it.snap_distance != kDefaultSnap);
}
constexpr auto WalkerField() {
  return WIRE_IF(walker, it.walker != WalkerChoice());
}

constexpr auto LayoutOf(Wire<v1::SearchOptions::Algorithm>) {
  return StrictEnum<Algorithm>(
      "an algorithm",
      {v1::SearchOptions::ALGORITHM_A_STAR, v1::SearchOptions::ALGORITHM_GREEDY,
       v1::SearchOptions::ALGORITHM_DIJKSTRA});
}

constexpr auto LayoutOf(Wire<v1::SearchOptions::Heuristic>) {
  return StrictEnum<Heuristic>("a heuristic",
                               {v1::SearchOptions::HEURISTIC_LANDMARKS,
                                v1::SearchOptions::HEURISTIC_EUCLIDEAN,
                                v1::SearchOptions::HEURISTIC_MANHATTAN});
}

constexpr auto LayoutOf(Wire<v1::SearchOptions::Graph>) {
  return StrictEnum<Graph>("a graph", {v1::SearchOptions::GRAPH_BOXES,
                                       v1::SearchOptions::GRAPH_LEAVES,
                                       v1::SearchOptions::GRAPH_VOXELS});
}

constexpr auto LayoutOf(Wire<v1::SearchOptions::Waypoints>) {
  return StrictEnum<Waypoints>("a kind of waypoints",
                               {v1::SearchOptions::WAYPOINTS_FACES,
                                v1::SearchOptions::WAYPOINTS_CENTERS});
}

constexpr auto LayoutOf(Wire<v1::SearchOptions::Smoothing>) {
  return StrictEnum<Smoothing>("a kind of smoothing",
                               {v1::SearchOptions::SMOOTHING_FULL,
                                v1::SearchOptions::SMOOTHING_STRING_PULLING,
                                v1::SearchOptions::SMOOTHING_NONE});
}

constexpr auto LayoutOf(Wire<v1::SearchOptions>) {
  return Fields<SearchOptions>(WIRE(algorithm), WIRE(heuristic), WIRE(weight),
                               WIRE(unit_cost), WIRE(large_cell_bias),
                               WIRE(graph), WIRE(waypoints), WIRE(smoothing));
}

constexpr auto LayoutOf(Wire<v1::Locomotion>) {
  return StrictEnum<Locomotion>(
      "a locomotion",
      {v1::LOCOMOTION_FLY, v1::LOCOMOTION_WALK, v1::LOCOMOTION_MIXED});
}

// These convert the options that request_options.h lists.
void WriteScalars(const PathRequest& request, v1::PathQuery& out);
void ReadScalars(const v1::PathQuery& query, PathRequest& out,
                 absl::Status& error);

// All of a query but its ends.
constexpr auto PathOptionFields() {
  return Fields(WIRE(radius), SnapField(), IgnoreField(), WIRE(zone_costs),
                WIRE(forbidden_zones), AltitudeField(), WIRE(other_goals),
                WIRE(via), WIRE(curve),
                WIRE_IF(search, it.search != SearchOptions()), WIRE(locomotion),
                WalkerField(),
                WIRE_IF(mixed_costs, it.mixed_costs != MixedCosts()),
                WIRE(earlier_path), WIRE(forbidden_links), WIRE(departure),
                ByHand(&WriteScalars, &ReadScalars));
}

constexpr auto LayoutOf(Wire<v1::PathQuery>) {
  return Fields<PathRequest>(Required(WIRE(start)), Required(WIRE(goal)),
                             PathOptionFields());
}

// A group's query has no start.
void ToWire(const GroupRequest& group, v1::FindGroupPathsRequest& out);
absl::StatusOr<GroupRequest> TryFromWire(
    const v1::FindGroupPathsRequest& request);

// An unknown status, from a newer server, leaves the default: kInvalid.
constexpr auto LayoutOf(Wire<v1::PathStatus>) {
  return Enum<PathStatus>(
      {v1::PATH_STATUS_COMPLETE, v1::PATH_STATUS_PARTIAL,
       v1::PATH_STATUS_UNREACHABLE, v1::PATH_STATUS_BUDGET_EXHAUSTED,
       v1::PATH_STATUS_START_BLOCKED, v1::PATH_STATUS_GOAL_BLOCKED,
       v1::PATH_STATUS_OUT_OF_BOUNDS, v1::PATH_STATUS_SUPERSEDED,
       v1::PATH_STATUS_INVALID});
}

constexpr auto LayoutOf(Wire<v1::Curve>) {
  return Fields<Curve>(
      WIRE(speeds), WIRE(times), WIRE_AS(max_speed, it.limits.max_speed),
      WIRE_AS(max_acceleration, it.limits.max_acceleration),
      WIRE_AS(turn_radius, it.limits.turn_radius),
      WIRE_AS(min_speed, it.limits.min_speed),
      WIRE_AS(within_limits, it.breach.empty()), WIRE(breach),
      WIRE_AS(climb_angle, it.limits.climb_angle),
      WIRE_AS(dive_angle, it.limits.dive_angle), WIRE(headings), WIRE(banks),
      WIRE(arrival), WIRE(circle));
}

constexpr auto LayoutOf(Wire<v1::Trace>) {
  return Fields<Trace>(WIRE(cells), WIRE(raw_points));
}

constexpr auto LayoutOf(Wire<v1::PathLeg::Kind>) {
  return StrictEnum<PathLeg::Kind>(
      "a kind of leg", {v1::PathLeg::KIND_FLY, v1::PathLeg::KIND_LAND,
                        v1::PathLeg::KIND_WALK, v1::PathLeg::KIND_TAKE_OFF});
}

constexpr auto LayoutOf(Wire<v1::PathLeg>) {
  return Fields<PathLeg>(WIRE(kind), WIRE(first), WIRE(last));
}

constexpr auto LayoutOf(Wire<v1::Failure::End>) {
  return Enum<Failure::End>({v1::Failure::END_NONE, v1::Failure::END_START,
                             v1::Failure::END_GOAL, v1::Failure::END_VIA});
}

constexpr auto LayoutOf(Wire<v1::Failure::Cause>) {
  return Enum<Failure::Cause>(
      {v1::Failure::CAUSE_LEVEL, v1::Failure::CAUSE_BOUNDS,
       v1::Failure::CAUSE_OBSTACLE, v1::Failure::CAUSE_ZONE,
       v1::Failure::CAUSE_ALTITUDE, v1::Failure::CAUSE_TILE,
       v1::Failure::CAUSE_BODY, v1::Failure::CAUSE_LIMIT});
}

constexpr auto LayoutOf(Wire<v1::Failure>) {
  return Fields<Failure>(WIRE(end), WIRE(cause), WIRE(name),
                         WIRE_IF(bounds, !it.bounds.empty()));
}

constexpr auto LayoutOf(Wire<v1::PathLink>) {
  return Fields<PathLink>(WIRE(name), WIRE(index));
}

constexpr auto LayoutOf(Wire<v1::Path>) {
  return Fields<Path>(
      WIRE(status), WIRE(points), WIRE(length), WIRE(start_snapped),
      WIRE(goal_snapped), WIRE_IF(message, !it.message.empty()),
      WIRE(expansions), WIRE(search_time), WIRE(cost), WIRE(goal_index),
      WIRE(via_indices), WIRE(clearances), WIRE(curve), WIRE(trace), WIRE(legs),
      WIRE(reused), WIRE(failure), WIRE(links), WIRE(times));
}

// v1::Path has no revision, so this takes that of the enclosing message. It
// also copes with values that only a newer server knows.
Path FromWire(const v1::Path& path, const v1::Revision& revision);

constexpr auto LayoutOf(Wire<v1::Route>) {
  return Fields<Route>(WIRE(points), WIRE(radius), IgnoreField(),
                       WIRE(forbidden_zones), WIRE(links), WIRE(times));
}

constexpr auto LayoutOf(Wire<v1::Blockage>) {
  return Fields<Blockage>(WIRE(segment), WIRE(obstacle), WIRE(zone),
                          WIRE(body));
}

}  // namespace airlane
