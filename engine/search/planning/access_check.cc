#include "engine/search/planning/access_check.h"

#include "absl/strings/str_format.h"
#include "engine/base/limits.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "engine/octree/band.h"

namespace airlane {

absl::Status CheckLength(absl::string_view field, size_t count, size_t most) {
  if (count <= most) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrFormat(
      "%s may hold at most %d, but has %d", field, most, count));
}

absl::StatusOr<size_t> CheckAccess(const Map& map, const Access& access) {
  AIRLANE_RETURN_IF_ERROR(
      CheckRestrictions(map, access.forbidden_zones, access.altitude));
  return CheckAgent(map, access.radius, access.ignore);
}

absl::Status CheckRestrictions(const Map& map, const Tags& forbidden_zones,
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
          FormatNumber(limits::kMagnitude), FormatNumber(*height)));
    }
  }
  const double thinnest = Band::kThinnest * map.grid().voxel_size();
  if (altitude.lowest && altitude.highest &&
      *altitude.highest - *altitude.lowest < thinnest) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "the highest altitude, %s, must be at least %s above the lowest, %s",
        FormatNumber(*altitude.highest), FormatNumber(thinnest),
        FormatNumber(*altitude.lowest)));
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

  // The float 0.4F is slightly above the double 0.4, but should still get a
  // layer of radius 0.4. The clearance that paths keep covers the difference.
  const double forgiven = kRounding * map.grid().voxel_size();
  for (size_t i = 0; i < map.layers().size(); ++i) {
    if (radius <= map.layers()[i].radius() + forgiven) return i;
  }
  return absl::InvalidArgumentError(absl::StrFormat(
      "radius %s is above the map's largest, %s; bake the "
      "map with a larger radius",
      FormatNumber(radius), FormatNumber(map.layers().back().radius())));
}

}  // namespace airlane
