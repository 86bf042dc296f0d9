#include "engine/flight/route_check.h"

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "engine/octree/sight.h"
#include "engine/search/request_check.h"

namespace airlane {

absl::Status CheckPoints(const Route& route) {
  const std::vector<Vec3>& points = route.points;
  if (points.size() < 2 || points.size() > limits::kPointsPerRoute) {
    return absl::InvalidArgumentError(
        absl::StrCat("a route needs 2 to ", limits::kPointsPerRoute,
                     " points, but has ", points.size()));
  }
  for (const Vec3& point : points) {
    AIRLANE_RETURN_IF_ERROR(CheckPoint("a point of the route", point));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::optional<Blockage>> CheckRoute(const Snapshot& snapshot,
                                                   const Route& route,
                                                   Interrupt interrupt) {
  AIRLANE_RETURN_IF_ERROR(CheckPoints(route));
  const std::vector<Vec3>& points = route.points;
  const Map& map = snapshot.map();
  AIRLANE_ASSIGN_OR_RETURN(const size_t layer,
                           CheckAgent(map, route.radius, route.ignore));

  // A path may keep exactly kClearance, which rounding could turn into less.
  std::optional<Blockage> blockage;
  for (size_t i = 0; !blockage && i + 1 < points.size(); ++i) {
    if (!InSight(map.layers()[layer].tree(), map.grid().ToGrid(points[i]),
                 map.grid().ToGrid(points[i + 1]), kClearance / 2)) {
      blockage = Blockage{i, ""};
    }
  }
  const double clearance = ClearanceOf(map, route);
  bool interrupted = false;
  size_t checked = 0;
  snapshot.obstacles().ForEach([&](const Obstacle& obstacle) {
    interrupted = interrupted || (++checked % 256 == 0 && interrupt());
    if (!interrupted) FindBlockage(obstacle, route, clearance, blockage);
  });
  if (interrupted) return absl::CancelledError("check interrupted");
  return blockage;
}

double ClearanceOf(const Map& map, const Route& route) {
  return route.radius.value_or(map.layers().front().radius()) +
         kRounding * map.grid().voxel_size();
}

void FindBlockage(const Obstacle& obstacle, const Route& route,
                  double clearance, std::optional<Blockage>& blockage) {
  if (!obstacle.InForce(route.ignore)) return;
  size_t end = route.points.size() - 1;
  if (blockage) {
    end = blockage->segment + (obstacle.name < blockage->obstacle ? 1 : 0);
  }
  for (size_t i = 0; i < end; ++i) {
    if (obstacle.solid.IsNear(route.points[i], route.points[i + 1],
                              clearance)) {
      blockage = Blockage{i, obstacle.name};
      return;
    }
  }
}

}  // namespace airlane
