#include "engine/flight/route_check.h"

#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/overloaded.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "engine/octree/sight.h"
#include "engine/search/ends/end_finder.h"
#include "engine/search/planning/access_check.h"

namespace airlane {
namespace {

bool ClearsTrueShapes(const Map& map, const Vec3& from, const Vec3& to,
                      double clearance) {
  SweepProbe probe(from, to, clearance + map.level().triangle_error);
  probe.TryOutside(map.grid().bounds());
  map.Examine(probe);
  return !probe.found();
}

// Tests the voxels first, which is quick. A segment that fails there is tested
// against the true shapes.
std::optional<Blockage> BlockageByLevel(const Snapshot& snapshot, size_t layer,
                                        const Route& route,
                                        Interrupt interrupt) {
  const Map& map = snapshot.map();
  const std::vector<Vec3>& points = route.points;
  const double clearance = ClearanceOf(map, route);
  std::optional<Blockage> blockage;
  bool meets_free_voxels = false;
  for (size_t i = 0; !blockage && i + 1 < points.size(); ++i) {
    if (interrupt()) return std::nullopt;
    if (InSight(map.bare_view(layer)->tree(), map.grid().ToGrid(points[i]),
                map.grid().ToGrid(points[i + 1]), kWeld / 2) &&
        snapshot.ShipOn(points[i], points[i + 1], clearance) == nullptr) {
      meets_free_voxels = true;
    } else if (!Sweeper::CanJudge(map) ||
               !ClearsTrueShapes(map, points[i], points[i + 1], clearance)) {
      blockage = Blockage{i, ""};
    }
  }
  if (meets_free_voxels || (blockage && blockage->segment == 0)) {
    return blockage;
  }

  // No segment lay in free voxels. The route may be inside a filled mesh or
  // under the ground, where it touches no shape either. So check that one of
  // its ends links to free space.
  const Snapshot bare = snapshot.Bare();
  const View& view = bare.view(layer);
  const AltitudeBand any_altitude;
  const EndFinder ends(
      {bare, route.ignore, route.forbidden_zones}, view, any_altitude,
      route.radius.value_or(map.layers()[layer].radius()), 0, NeverInterrupt);
  const Vec3& last = blockage ? points[blockage->segment] : points.back();
  return ends.Find(points.front()) || ends.Find(last) ? blockage
                                                      : Blockage{0, ""};
}

// As FindBlockage(), for one segment.
void FindBlockageOf(size_t segment, const Blocker& blocker, const Route& route,
                    double clearance, std::optional<Blockage>& blockage) {
  const auto order = [](const Blockage& each) {
    return std::tie(each.segment, each.body, each.zone, each.obstacle);
  };
  const Vec3& from = route.points[segment];
  const Vec3& to = route.points[segment + 1];
  const auto keep = [&](Blockage found) {
    if (!blockage || order(found) < order(*blockage)) {
      blockage = std::move(found);
    }
  };
  std::visit(
      Overloaded{[&](const Obstacle* obstacle) {
                   if (obstacle->InForce(route.ignore) &&
                       obstacle->solid.IsNear(from, to, clearance)) {
                     keep({segment, obstacle->name});
                   }
                 },
                 [&](const Zone* zone) {
                   if (zone->HasAny(route.forbidden_zones) &&
                       zone->solid.IsNear(from, to, clearance)) {
                     keep({segment, "", zone->name});
                   }
                 },
                 [&](const ScheduledBody* body) {
                   if (!route.times.empty() &&
                       !route.ignore.Covers(body->name, body->tags) &&
                       body->timetable->FirstContact(
                           {from, route.times[segment]},
                           {to, route.times[segment + 1]}, {clearance})) {
                     keep({segment, "", "", body->name});
                   }
                 }},
      blocker);
}

// Checks the stretches between the links one at a time.
absl::StatusOr<std::optional<Blockage>> CheckLinkedRoute(
    const Snapshot& snapshot, const Route& route, Interrupt interrupt) {
  const std::vector<Vec3>& points = route.points;
  Route stretch{{}, route.radius, route.ignore, route.forbidden_zones};
  for (size_t i = 0, first = 0; i <= route.links.size(); ++i) {
    const size_t last =
        i < route.links.size() ? route.links[i].index : points.size() - 1;
    if (first < last) {
      stretch.points.assign(&points[first], &points[last] + 1);
      AIRLANE_ASSIGN_OR_RETURN(std::optional<Blockage> blockage,
                               CheckRoute(snapshot, stretch, interrupt));
      if (blockage) {
        blockage->segment += first;
        return blockage;
      }
    }
    if (i == route.links.size()) break;
    const AddLink* link =
        snapshot.alterations().links.Find(route.links[i].name);
    if (link == nullptr || !link->enabled) return Blockage{last, ""};
    first = last + 1;
  }
  return std::nullopt;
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
  if (!route.times.empty() &&
      (route.times.size() != points.size() || !route.links.empty() ||
       !std::ranges::is_sorted(route.times))) {
    return absl::InvalidArgumentError(
        "a route with times needs one for each point, in order, and no links");
  }
  for (const double time : route.times) {
    AIRLANE_RETURN_IF_ERROR(CheckTime("a time of the route", time));
  }
  for (size_t least = 0; const PathLink& link : route.links) {
    if (link.index < least || link.index >= points.size() - 1) {
      return absl::InvalidArgumentError(
          "a route's links must be in order, and each on a segment of its own");
    }
    least = link.index + 1;
  }
  return absl::OkStatus();
}

absl::StatusOr<std::optional<Blockage>> CheckRoute(const Snapshot& snapshot,
                                                   const Route& route,
                                                   Interrupt interrupt) {
  AIRLANE_RETURN_IF_ERROR(CheckPoints(route));
  if (!route.links.empty()) return CheckLinkedRoute(snapshot, route, interrupt);
  const Map& map = snapshot.map();
  AIRLANE_ASSIGN_OR_RETURN(
      const size_t layer,
      CheckAccess(map, {route.radius, route.ignore, route.forbidden_zones}));

  const StickyInterrupt sticky{interrupt};
  std::optional<Blockage> blockage =
      BlockageByLevel(snapshot, layer, route, sticky);
  const double clearance = ClearanceOf(map, route);
  const std::vector<Vec3>& points = route.points;
  for (size_t i = 0; i + 1 < points.size(); ++i) {
    if (blockage && blockage->segment < i) break;
    const auto is_near = [&](const Aabb& bounds) {
      return bounds.Grown(clearance).IsCrossedBy(points[i], points[i + 1]);
    };
    const auto check = [&](const auto& item) {
      if (!sticky()) FindBlockageOf(i, &item, route, clearance, blockage);
    };
    snapshot.obstacles().ForEachWhere(is_near, check);
    snapshot.contents().zones.ForEachWhere(is_near, check);
    if (!route.times.empty()) {
      snapshot.contents().schedules.ForEachWhere(is_near, check);
    }
  }
  AIRLANE_RETURN_IF_ERROR(sticky.status());
  return blockage;
}

double ClearanceOf(const Map& map, const Route& route) {
  return route.radius.value_or(map.layers().front().radius()) +
         kRounding * map.grid().voxel_size();
}

void FindBlockage(const Blocker& blocker, const Route& route, double clearance,
                  std::optional<Blockage>& blockage) {
  for (size_t i = 0; i + 1 < route.points.size(); ++i) {
    if (blockage && blockage->segment < i) return;
    if (std::ranges::count(route.links, i, &PathLink::index) > 0) continue;
    FindBlockageOf(i, blocker, route, clearance, blockage);
  }
}

}  // namespace airlane
