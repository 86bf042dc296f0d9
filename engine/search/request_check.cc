#include "engine/search/request_check.h"

#include "absl/strings/str_format.h"
#include "engine/base/limits.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

absl::Status CheckLength(absl::string_view field, size_t count, size_t most) {
  if (count <= most) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrFormat(
      "%s may hold at most %d, but has %d", field, most, count));
}

absl::Status CheckFactor(absl::string_view field, double value, double least) {
  if (value >= least && value <= limits::kMultiplier) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrFormat(
      "%s must be from %s to %s, but is %s", field, InFull(least),
      InFull(limits::kMultiplier), InFull(value)));
}

absl::Status CheckPlaces(const PathRequest& request) {
  AIRLANE_RETURN_IF_ERROR(CheckPoint("start", request.start));
  AIRLANE_RETURN_IF_ERROR(CheckPoint("goal", request.goal));
  AIRLANE_RETURN_IF_ERROR(CheckLength("other_goals", request.other_goals.size(),
                                      limits::kGoals - 1));
  for (const Vec3& goal : request.other_goals) {
    AIRLANE_RETURN_IF_ERROR(CheckPoint("each of other_goals", goal));
  }
  AIRLANE_RETURN_IF_ERROR(
      CheckLength("via", request.via.size(), limits::kViaPoints));
  for (const Vec3& via : request.via) {
    AIRLANE_RETURN_IF_ERROR(CheckPoint("each via point", via));
  }
  const size_t earlier = request.earlier_path.size();
  if (earlier == 1) {
    return absl::InvalidArgumentError("earlier_path needs two or more points");
  }
  AIRLANE_RETURN_IF_ERROR(
      CheckLength("earlier_path", earlier, limits::kEarlierPoints));
  for (const Vec3& point : request.earlier_path) {
    AIRLANE_RETURN_IF_ERROR(CheckPoint("each point of earlier_path", point));
  }
  AIRLANE_RETURN_IF_ERROR(CheckSnap(request.snap_distance));
  return CheckNotNegative("goal_tolerance", request.goal_tolerance);
}

absl::Status CheckCosts(const PathRequest& request) {
  AIRLANE_RETURN_IF_ERROR(
      CheckLength("zone_costs", request.zone_costs.size(), limits::kZoneRules));
  for (const ZoneCost& cost : request.zone_costs) {
    AIRLANE_RETURN_IF_ERROR(CheckName("a zone's tag", cost.tag));
    AIRLANE_RETURN_IF_ERROR(
        CheckFactor("a zone's multiplier", cost.multiplier, 1));
  }
  AIRLANE_RETURN_IF_ERROR(
      CheckFactor("weight", request.search.weight.value_or(1), 0));
  return CheckFactor("large_cell_bias", request.search.large_cell_bias, 0);
}

absl::Status CheckCurve(const CurveRequest& curve, double voxel_size) {
  const FlightLimits flight = FlightLimits::For(curve, voxel_size);
  AIRLANE_RETURN_IF_ERROR(CheckPositive("max_speed", flight.max_speed));
  AIRLANE_RETURN_IF_ERROR(
      CheckPositive("max_acceleration", flight.max_acceleration));
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("turn_radius", flight.turn_radius));
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("min_speed", flight.min_speed));
  if (std::min(flight.max_speed, flight.max_acceleration) < limits::kSlowest) {
    return absl::InvalidArgumentError(
        absl::StrFormat("max_speed and max_acceleration must be at least %s",
                        InFull(limits::kSlowest)));
  }
  if (flight.min_speed > flight.max_speed) {
    return absl::InvalidArgumentError(
        absl::StrFormat("min_speed, %s, is above max_speed, %s",
                        InFull(flight.min_speed), InFull(flight.max_speed)));
  }
  return CheckPoint("velocity", curve.velocity);
}

// The first field that is set, of those that this request's way of moving
// cannot honour. Null if there is none.
const char* UnsupportedField(const PathRequest& request) {
  const SearchOptions& search = request.search;
  const bool mixed = request.locomotion == Locomotion::kMixed;
  const std::pair<bool, const char*> fields[] = {
      {request.curve.has_value(), "a curve"},
      {request.margin != 0, "a margin"},
      {request.report_clearances, "clearances"},
      {request.altitude.is_limited(), "an altitude band"},
      {request.max_volumes != 0, "max_volumes"},
      {!request.zone_costs.empty(), "zone_costs"},
      {search.graph != Graph::kBoxes, "another graph"},
      {search.waypoints != Waypoints::kFaces, "other waypoints"},
      {search.smoothing != Smoothing::kFull, "other smoothing"},
      {mixed && search != SearchOptions(), "search options"},
      {mixed && request.trace, "a trace"},
      {mixed && request.goal_tolerance != 0, "a goal_tolerance"},
      {mixed && request.allow_partial, "allow_partial"}};
  for (const auto& [is_set, name] : fields) {
    if (is_set) return name;
  }
  return nullptr;
}

}  // namespace

absl::StatusOr<size_t> CheckRequest(const Map& map,
                                    const PathRequest& request) {
  AIRLANE_RETURN_IF_ERROR(CheckPlaces(request));
  AIRLANE_RETURN_IF_ERROR(CheckCosts(request));
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("margin", request.margin));
  if (request.curve) {
    AIRLANE_RETURN_IF_ERROR(
        CheckCurve(*request.curve, map.grid().voxel_size()));
  }
  AIRLANE_RETURN_IF_ERROR(
      CheckBarred(map, request.forbidden_zones, request.altitude));
  if (request.locomotion == Locomotion::kFly &&
      request.walker != WalkerChoice()) {
    return absl::InvalidArgumentError(
        "a walker is for a walk or a mixed route, but this request flies");
  }
  if (request.locomotion != Locomotion::kMixed &&
      request.mixed_costs != MixedCosts()) {
    return absl::InvalidArgumentError("mixed_costs are for a mixed route only");
  }
  return CheckAgent(
      map,
      request.locomotion == Locomotion::kWalk ? std::nullopt : request.radius,
      request.ignore);
}

absl::StatusOr<size_t> CheckGroup(const Map& map, const GroupRequest& group) {
  AIRLANE_RETURN_IF_ERROR(
      CheckLength("starts", group.starts.size(), limits::kPathsPerBatch));
  PathRequest each = group.each;
  const std::pair<bool, const char*> fields[] = {
      {each.locomotion != Locomotion::kFly,
       "walkers, which have distance fields"},
      {each.curve.has_value(), "a curve"},
      {!each.via.empty(), "via points"},
      {!each.other_goals.empty(), "other_goals"},
      {each.max_volumes != 0, "max_volumes"},
      {!each.zone_costs.empty(), "zone_costs"},
      {each.search != SearchOptions(), "search options"},
      {each.trace, "a trace"},
      {!each.earlier_path.empty(), "an earlier_path"}};
  for (const auto& [is_set, name] : fields) {
    if (is_set) {
      return absl::InvalidArgumentError(
          absl::StrFormat("a group cannot have %s", name));
    }
  }
  each.start = Vec3(0);
  return CheckRequest(map, each);
}

absl::StatusOr<size_t> CheckWalking(const Map& map,
                                    const PathRequest& request) {
  const bool mixed = request.locomotion == Locomotion::kMixed;
  if (const char* field = UnsupportedField(request)) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "a %s cannot have %s", mixed ? "mixed route" : "walk", field));
  }
  const MixedCosts& costs = request.mixed_costs;
  AIRLANE_RETURN_IF_ERROR(CheckFactor("the cost of flying", costs.fly, 1));
  AIRLANE_RETURN_IF_ERROR(CheckFactor("the cost of walking", costs.walk, 1));
  AIRLANE_RETURN_IF_ERROR(
      CheckNotNegative("the cost of taking off", costs.take_off));
  WalkerChoice choice = request.walker;
  if (!mixed && request.radius) {
    AIRLANE_RETURN_IF_ERROR(CheckNotNegative("radius", *request.radius));
    AIRLANE_RETURN_IF_ERROR(
        CheckNotNegative("a walker's radius", choice.radius));
    choice.radius = std::max(choice.radius, *request.radius);
  }
  return ChooseWalker(map.walkers(), choice);
}

absl::StatusOr<size_t> CheckAccess(const Map& map, const Access& access) {
  AIRLANE_RETURN_IF_ERROR(
      CheckBarred(map, access.forbidden_zones, access.altitude));
  return CheckAgent(map, access.radius, access.ignore);
}

absl::Status CheckBarred(const Map& map, const Tags& forbidden_zones,
                         const AltitudeBand& altitude) {
  AIRLANE_RETURN_IF_ERROR(CheckLength("forbidden_zones", forbidden_zones.size(),
                                      limits::kZoneRules));
  for (const std::string& tag : forbidden_zones) {
    AIRLANE_RETURN_IF_ERROR(CheckName("a forbidden tag", tag));
  }
  for (const std::optional<double>& height :
       {altitude.lowest, altitude.highest}) {
    if (height && !(std::abs(*height) <= limits::kMagnitude)) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "an altitude must be finite and within %s of zero, but is %s",
          InFull(limits::kMagnitude), InFull(*height)));
    }
  }
  const double thinnest = Band::kThinnest * map.grid().voxel_size();
  if (altitude.lowest && altitude.highest &&
      *altitude.highest - *altitude.lowest < thinnest) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "the highest altitude, %s, must be at least %s above the lowest, %s",
        InFull(*altitude.highest), InFull(thinnest), InFull(*altitude.lowest)));
  }
  return absl::OkStatus();
}

absl::Status CheckSnap(double snap_distance) {
  return snap_distance == kDefaultSnap
             ? absl::OkStatus()
             : CheckNotNegative("snap_distance", snap_distance);
}

absl::Status CheckIgnore(const Ignore& ignore) {
  if (ignore.names.size() + ignore.tags.size() > limits::kIgnored) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "ignore may hold at most %d names and tags", limits::kIgnored));
  }
  for (const std::string& name : ignore.names) {
    AIRLANE_RETURN_IF_ERROR(CheckName("an ignored name", name));
  }
  for (const std::string& tag : ignore.tags) {
    AIRLANE_RETURN_IF_ERROR(CheckName("an ignored tag", tag));
  }
  return absl::OkStatus();
}

absl::StatusOr<size_t> CheckAgent(const Map& map,
                                  std::optional<double> asked_radius,
                                  const Ignore& ignore) {
  const double radius = asked_radius.value_or(0);
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("radius", radius));
  AIRLANE_RETURN_IF_ERROR(CheckIgnore(ignore));

  // A game's 0.4F is a hair above 0.4. The clearance of a path covers that.
  const double forgiven = kRounding * map.grid().voxel_size();
  for (size_t i = 0; i < map.layers().size(); ++i) {
    if (radius <= map.layers()[i].radius() + forgiven) return i;
  }
  return absl::InvalidArgumentError(
      absl::StrFormat("radius %s is above the map's largest, %s; bake the "
                      "map with a larger radius",
                      InFull(radius), InFull(map.layers().back().radius())));
}

}  // namespace airlane
