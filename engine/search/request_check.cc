#include "engine/search/request_check.h"

#include "absl/strings/str_format.h"
#include "engine/base/limits.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

absl::Status CheckCount(absl::string_view field, size_t count, size_t most) {
  if (count <= most) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrFormat(
      "%s may hold at most %d, but has %d", field, most, count));
}

absl::Status CheckFactor(absl::string_view field, double value, double least) {
  if (value >= least && value <= limits::kMultiplier) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrFormat("%s must be from %g to %.0f, but is %g", field, least,
                      limits::kMultiplier, value));
}

absl::Status CheckPlaces(const PathRequest& request) {
  AIRLANE_RETURN_IF_ERROR(CheckPoint("start", request.start));
  AIRLANE_RETURN_IF_ERROR(CheckPoint("goal", request.goal));
  AIRLANE_RETURN_IF_ERROR(CheckCount("other_goals", request.other_goals.size(),
                                     limits::kGoals - 1));
  for (const Vec3& goal : request.other_goals) {
    AIRLANE_RETURN_IF_ERROR(CheckPoint("each of other_goals", goal));
  }
  AIRLANE_RETURN_IF_ERROR(
      CheckCount("via", request.via.size(), limits::kViaPoints));
  for (const Vec3& via : request.via) {
    AIRLANE_RETURN_IF_ERROR(CheckPoint("each via point", via));
  }
  AIRLANE_RETURN_IF_ERROR(
      CheckNotNegative("snap_distance", request.snap_distance));
  return CheckNotNegative("goal_tolerance", request.goal_tolerance);
}

absl::Status CheckCosts(const PathRequest& request) {
  AIRLANE_RETURN_IF_ERROR(
      CheckCount("zone_costs", request.zone_costs.size(), limits::kZoneRules));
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
        absl::StrFormat("max_speed and max_acceleration must be at least %g",
                        limits::kSlowest));
  }
  if (flight.min_speed > flight.max_speed) {
    return absl::InvalidArgumentError(
        absl::StrFormat("min_speed, %g, is above max_speed, %g",
                        flight.min_speed, flight.max_speed));
  }
  return CheckPoint("velocity", curve.velocity);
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
  return CheckAgent(map, request.radius, request.ignore);
}

absl::StatusOr<size_t> CheckAccess(const Map& map, const Access& access) {
  AIRLANE_RETURN_IF_ERROR(
      CheckBarred(map, access.forbidden_zones, access.altitude));
  return CheckAgent(map, access.radius, access.ignore);
}

absl::Status CheckBarred(const Map& map, const Tags& forbidden_zones,
                         const AltitudeBand& altitude) {
  AIRLANE_RETURN_IF_ERROR(CheckCount("forbidden_zones", forbidden_zones.size(),
                                     limits::kZoneRules));
  for (const std::string& tag : forbidden_zones) {
    AIRLANE_RETURN_IF_ERROR(CheckName("a forbidden tag", tag));
  }
  for (const std::optional<double>& height :
       {altitude.lowest, altitude.highest}) {
    if (height && !(std::abs(*height) <= limits::kMagnitude)) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "an altitude must be finite and within %g of zero, but is %g",
          limits::kMagnitude, *height));
    }
  }
  const double thinnest = Band::kThinnest * map.grid().voxel_size();
  if (altitude.lowest && altitude.highest &&
      *altitude.highest - *altitude.lowest < thinnest) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "the highest altitude, %g, must be at least %g above the lowest, %g",
        *altitude.highest, thinnest, *altitude.lowest));
  }
  return absl::OkStatus();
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
      absl::StrFormat("radius %.9g is above the map's largest, %.9g; bake the "
                      "map with a larger radius",
                      radius, map.layers().back().radius()));
}

}  // namespace airlane
