#include "engine/flight/route_check.h"

#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/overloaded.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "engine/octree/sight.h"
#include "engine/search/end_finder.h"
#include "engine/search/request_check.h"

namespace airlane {
namespace {

bool ClearsTrueShapes(const Map& map, const Vec3& from, const Vec3& to,
                      double clearance) {
  SweepProbe probe(from, to, clearance + map.level().triangle_error);
  probe.TryOutside(map.grid().bounds());
  map.Examine(probe);
  return !probe.found();
}

// The voxels answer sooner, and the true shapes judge what they refuse.
std::optional<Blockage> BlockageByLevel(const Snapshot& snapshot, size_t layer,
                                        const Route& route) {
  const Map& map = snapshot.map();
  const std::vector<Vec3>& points = route.points;
  const double clearance = ClearanceOf(map, route);
  std::optional<Blockage> blockage;
  bool meets_free_voxels = false;
  for (size_t i = 0; !blockage && i + 1 < points.size(); ++i) {
    if (InSight(map.layers()[layer].tree(), map.grid().ToGrid(points[i]),
                map.grid().ToGrid(points[i + 1]), kWeld / 2)) {
      meets_free_voxels = true;
    } else if (!Sweeper::CanJudge(map) ||
               !ClearsTrueShapes(map, points[i], points[i + 1], clearance)) {
      blockage = Blockage{i, ""};
    }
  }
  if (meets_free_voxels || (blockage && blockage->segment == 0)) {
    return blockage;
  }

  // The inside of a filled mesh, or the space under the ground, touches no
  // shape either.
  const Snapshot bare = snapshot.Bare();
  const Space space{View(map.layers()[layer])};
  const AltitudeBand any_altitude;
  const EndFinder ends(
      {bare, route.ignore, route.forbidden_zones}, space, any_altitude,
      route.radius.value_or(map.layers()[layer].radius()), 0, NeverInterrupt);
  const Vec3& last = blockage ? points[blockage->segment] : points.back();
  return ends.Find(points.front()) || ends.Find(last) ? blockage
                                                      : Blockage{0, ""};
}

}  // namespace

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
  const Map& map = snapshot.map();
  AIRLANE_ASSIGN_OR_RETURN(
      const size_t layer,
      CheckAccess(map, {route.radius, route.ignore, route.forbidden_zones}));

  std::optional<Blockage> blockage = BlockageByLevel(snapshot, layer, route);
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
