#include "engine/search/request_check.h"

#include "absl/strings/str_format.h"
#include "engine/base/limits.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"

namespace airlane {

absl::StatusOr<size_t> CheckRequest(const Map& map,
                                    const PathRequest& request) {
  AIRLANE_RETURN_IF_ERROR(CheckPoint("start", request.start));
  AIRLANE_RETURN_IF_ERROR(CheckPoint("goal", request.goal));

  AIRLANE_RETURN_IF_ERROR(
      CheckNotNegative("snap_distance", request.snap_distance));
  AIRLANE_RETURN_IF_ERROR(
      CheckNotNegative("goal_tolerance", request.goal_tolerance));
  return CheckAgent(map, request.radius, request.ignore);
}

absl::StatusOr<size_t> CheckAgent(const Map& map,
                                  std::optional<double> asked_radius,
                                  const Ignore& ignore) {
  const double radius = asked_radius.value_or(0);
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("radius", radius));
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
