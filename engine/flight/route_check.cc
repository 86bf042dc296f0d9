#include "engine/flight/route_check.h"

#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/overloaded.h"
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
  AIRLANE_ASSIGN_OR_RETURN(
      const size_t layer,
      CheckAccess(map, {route.radius, route.ignore, route.forbidden_zones}));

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
  const auto check = [&](const auto& item) {
    interrupted = interrupted || (++checked % 256 == 0 && interrupt());
    if (!interrupted) FindBlockage(&item, route, clearance, blockage);
  };
  snapshot.obstacles().ForEach(check);
  if (!route.forbidden_zones.empty()) snapshot.contents().zones.ForEach(check);
  if (interrupted) return absl::CancelledError("check interrupted");
  return blockage;
}

double ClearanceOf(const Map& map, const Route& route) {
  return route.radius.value_or(map.layers().front().radius()) +
         kRounding * map.grid().voxel_size();
}

void FindBlockage(const Blocker& blocker, const Route& route, double clearance,
                  std::optional<Blockage>& blockage) {
  const auto order = [](const Blockage& each) {
    return std::tie(each.segment, each.zone, each.obstacle);
  };
  const auto look = [&](const Solid& solid, absl::string_view obstacle,
                        absl::string_view zone) {
    const size_t end =
        blockage ? blockage->segment + 1 : route.points.size() - 1;
    for (size_t i = 0; i < end; ++i) {
      if (!solid.IsNear(route.points[i], route.points[i + 1], clearance)) {
        continue;
      }
      Blockage found{i, std::string(obstacle), std::string(zone)};
      if (!blockage || order(found) < order(*blockage)) {
        blockage = std::move(found);
      }
      return;
    }
  };
  std::visit(Overloaded{[&](const Obstacle* obstacle) {
                          if (obstacle->InForce(route.ignore)) {
                            look(obstacle->solid, obstacle->name, "");
                          }
                        },
                        [&](const Zone* zone) {
                          if (zone->HasAny(route.forbidden_zones)) {
                            look(zone->solid, "", zone->name);
                          }
                        }},
             blocker);
}

}  // namespace airlane
