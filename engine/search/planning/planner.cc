#include "engine/search/planning/planner.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "engine/base/invariant.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "engine/search/aircraft/aircraft_route.h"
#include "engine/search/flying/leg.h"
#include "engine/search/planning/link_route.h"
#include "engine/search/planning/mixed_route.h"
#include "engine/search/planning/multi_leg.h"
#include "engine/search/planning/shaping.h"
#include "engine/search/planning/ship_route.h"
#include "engine/search/planning/volume_limit.h"
#include "engine/search/timing/timed_route.h"
#include "engine/search/walking/feet.h"
#include "engine/search/walking/walk.h"

namespace airlane {
namespace {

// The members of a group, as pairs of a sort key and an index. The farthest
// from the goal go first, so that their routes pass the members who come after.
std::vector<std::pair<double, size_t>> FarthestFirst(
    const std::vector<Vec3>& starts, const Vec3& goal) {
  std::vector<std::pair<double, size_t>> order;
  order.reserve(starts.size());
  for (const Vec3& start : starts) {
    const double squared = LengthSquared(start - goal);
    order.emplace_back(std::isnan(squared) ? 0 : -squared, order.size());
  }
  std::ranges::sort(order);
  return order;
}

// Fills in the empty `path` for one member of a group. Fails only if
// interrupted.
absl::Status FlyMember(const LegContext& context, const PathRequest& request,
                       Path& path) {
  if (context.interrupt()) return absl::CancelledError("search interrupted");
  if (const absl::Status wrong = CheckPoint("start", request.start);
      !wrong.ok()) {
    path.message = std::string(wrong.message());
    return absl::OkStatus();
  }
  AIRLANE_RETURN_IF_ERROR(FindLeg(context, request, path));
  if (path.points.empty() || !AsksForShaping(request)) return absl::OkStatus();
  const auto find = [&](const PathRequest& leg) {
    return FindLeg(context, leg);
  };
  return ShapePath(context, request, find, path);
}

}  // namespace

absl::StatusOr<Path> Planner::Find(const Snapshot& snapshot,
                                   const absl::StatusOr<RequestPlan>& plan,
                                   Interrupt interrupt, Cause cause) {
  if (!plan.ok()) return InvalidPath(plan.status(), snapshot.revision());
  const auto began = std::chrono::steady_clock::now();
  absl::StatusOr<Path> path =
      plan->request().links && snapshot.alterations().links.size() > 0
          ? FindWithLinks(snapshot, *plan, interrupt, cause)
          : FindWithoutLinks(snapshot, *plan, interrupt, cause);
  Trim();
  if (absl::IsCancelled(path.status())) return path;
  if (!path.ok()) return InvalidPath(path.status(), snapshot.revision());
  AIRLANE_ASSERT(path->points.empty() ==
                 (path->status != PathStatus::kComplete &&
                  path->status != PathStatus::kPartial));
  AIRLANE_ASSERT(path->points.size() != 1);
  path->revision = snapshot.revision();
  path->search_time = std::chrono::steady_clock::now() - began;
  return path;
}

absl::StatusOr<Path> Planner::FindWithLinks(const Snapshot& snapshot,
                                            const RequestPlan& plan,
                                            Interrupt interrupt, Cause cause) {
  const PathRequest& request = plan.request();
  const auto find_plain = [&](const PathRequest& leg) {
    const bool is_whole =
        leg.start == request.start && leg.goal == request.goal;
    return FindWithoutLinks(snapshot, plan.With(leg), interrupt,
                            is_whole ? cause : Cause::kNotNeeded);
  };
  AIRLANE_ASSIGN_OR_RETURN(
      Path path,
      FindMultiLegPath(request, kInfinity, [&](const PathRequest& leg) {
        return FindLinkRoute(snapshot.alterations().links, leg, find_plain);
      }));
  // A curve or a volume limit is better judged over all the legs at once.
  if (path.links.empty() &&
      !(request.via.empty() && request.other_goals.empty())) {
    return find_plain(request);
  }
  return path;
}

absl::StatusOr<Path> Planner::FindWithoutLinks(const Snapshot& snapshot,
                                               const RequestPlan& plan,
                                               Interrupt interrupt,
                                               Cause cause) {
  const auto find = [&](const Snapshot& still, const RequestPlan& each) {
    if (each.kind() == kWalk || each.kind() == kMixed) {
      return WalkOrMix(still, each, interrupt);
    }
    return each.request().is_for_aircraft() || each.request().departure
               ? FlyAhead(still, each, interrupt, cause)
               : Fly(still, each, interrupt, cause);
  };
  return snapshot.has_ships() ? FindAmongShips(snapshot, plan, find, interrupt)
                              : find(snapshot, plan);
}

absl::StatusOr<std::vector<Path>> Planner::FindGroup(const Snapshot& snapshot,
                                                     const GroupRequest& group,
                                                     Interrupt interrupt) {
  AIRLANE_ASSIGN_OR_RETURN(
      const RequestPlan plan,
      RequestPlan::Parse(snapshot.map(), group, max_expansions_));
  auto paths = snapshot.has_ships()
                   ? FlyGroupAmongShips(snapshot, plan, group.starts, interrupt)
                   : FlyGroup(snapshot, plan, group.starts, interrupt);
  Trim();
  return paths;
}

absl::StatusOr<std::vector<Path>> Planner::FlyGroupAmongShips(
    const Snapshot& snapshot, const RequestPlan& plan,
    const std::vector<Vec3>& starts, Interrupt interrupt) {
  AIRLANE_ASSIGN_OR_RETURN(const SnapshotPtr still,
                           snapshot.WithShipsDrawn({}, interrupt));
  AIRLANE_ASSIGN_OR_RETURN(std::vector<Path> paths,
                           FlyGroup(*still, plan, starts, interrupt));
  PathRequest alone = plan.request();
  for (size_t member = 0; member < paths.size(); ++member) {
    if (ShipInTheWay(snapshot, plan, paths[member]) == nullptr) continue;
    alone.start = starts[member];
    AIRLANE_ASSIGN_OR_RETURN(paths[member],
                             Find(snapshot, Parse(snapshot, alone), interrupt));
  }
  return paths;
}

absl::StatusOr<std::vector<Path>> Planner::FlyGroup(
    const Snapshot& snapshot, const RequestPlan& plan,
    const std::vector<Vec3>& starts, Interrupt interrupt) {
  auto began = std::chrono::steady_clock::now();
  PathRequest request = plan.request();
  AIRLANE_ASSIGN_OR_RETURN(
      const ViewPtr view,
      snapshot.ViewFor({plan.layer(), request.ignore, request.forbidden_zones},
                       interrupt));
  const ZoneCosts zone_costs(snapshot, {});
  GroupCache cache;
  const LegContext context{snapshot, *view, zone_costs, interrupt,
                           finder_,  line_, &cache};

  std::vector<Path> paths(starts.size());
  for (const auto& [key, member] : FarthestFirst(starts, request.goal)) {
    Path& path = paths[member];
    request.start = starts[member];
    AIRLANE_RETURN_IF_ERROR(FlyMember(context, request, path));
    const auto now = std::chrono::steady_clock::now();
    path.revision = snapshot.revision();
    path.search_time = now - std::exchange(began, now);
  }
  return paths;
}

void Planner::Trim() {
  finder_.Trim();
  walk_finder_.search().Trim();
}

absl::StatusOr<Path> Planner::Fly(const Snapshot& snapshot,
                                  const RequestPlan& plan, Interrupt interrupt,
                                  Cause cause) {
  const PathRequest& request = plan.request();
  const size_t layer = plan.layer();
  const ZoneCosts zone_costs(snapshot, request.zone_costs);
  const auto view_avoiding = [&](const VolumeSet& volumes) {
    return snapshot.ViewFor(
        {layer, request.ignore, request.forbidden_zones, volumes}, interrupt);
  };
  const double snap_reach =
      SnapReach(snapshot.map(), snapshot.map().layers()[layer].radius(),
                request.snap_distance);
  const auto find = [&](const PathRequest& each,
                        const VolumeSet& avoided) -> absl::StatusOr<Path> {
    AIRLANE_ASSIGN_OR_RETURN(const ViewPtr view, view_avoiding(avoided));
    std::vector<VoxelBox> band_reach;
    const LegContext context{
        .snapshot = snapshot,
        .view = *view,
        .zone_costs = zone_costs,
        .interrupt = interrupt,
        .finder = finder_,
        .scratch_line = line_,
        .explains = cause == Cause::kNamed,
        .band_reach = each.other_goals.empty() ? nullptr : &band_reach};
    return FindMultiLegPath(each, snap_reach, [&](const PathRequest& leg) {
      return FindLeg(context, leg);
    });
  };
  AIRLANE_ASSIGN_OR_RETURN(
      Path path,
      FindWithinVolumeLimit(snapshot.map().grid().plan(), request, find));
  if (path.points.empty()) {
    path.cost = 0;
  } else if (AsksForShaping(request) || request.max_volumes != 0) {
    AIRLANE_ASSIGN_OR_RETURN(const ViewPtr view, view_avoiding({}));
    AIRLANE_RETURN_IF_ERROR(ShapePath(
        {snapshot, *view, zone_costs, interrupt, finder_, line_}, request,
        [&](const PathRequest& each) { return find(each, {}); }, path));
  }
  return path;
}

absl::StatusOr<Path> Planner::FlyAhead(const Snapshot& snapshot,
                                       const RequestPlan& plan,
                                       Interrupt interrupt, Cause cause) {
  const PathRequest& request = plan.request();
  AIRLANE_ASSIGN_OR_RETURN(
      const ViewPtr view,
      snapshot.ViewFor({plan.layer(), request.ignore, request.forbidden_zones},
                       interrupt));
  const ZoneCosts zone_costs(snapshot, request.zone_costs);
  const LegContext context{snapshot,  *view,   zone_costs,
                           interrupt, finder_, line_};
  const auto find_in = [&](const Snapshot& world, const PathRequest& plain) {
    return Fly(world, plan.With(plain), interrupt,
               &world == &snapshot && plain.start == request.start
                   ? cause
                   : Cause::kNotNeeded);
  };
  if (!request.is_for_aircraft()) {
    return FindTimedRoute(context, request, find_in);
  }
  return FindAircraftRoute(context, request, [&](const PathRequest& plain) {
    return find_in(snapshot, plain);
  });
}

absl::StatusOr<Path> Planner::WalkOrMix(const Snapshot& snapshot,
                                        const RequestPlan& plan,
                                        Interrupt interrupt) {
  const PathRequest& request = plan.request();
  const size_t layer = plan.layer();
  const size_t walker = plan.walker();
  AIRLANE_ASSIGN_OR_RETURN(
      const Surfaces::Ptr surfaces,
      snapshot.SurfacesFor(request.ignore, request.forbidden_zones, interrupt));
  const Ground& ground = surfaces->ground(walker);
  const StickyInterrupt sticky{interrupt};
  const double snap_reach = std::max(
      SnapReach(snapshot.map(), ground, request.snap_distance),
      SnapReach(snapshot.map(), snapshot.map().layers()[layer].radius(),
                request.snap_distance));
  const auto walk = [&](const PathRequest& leg) {
    return FindWalk(snapshot, ground, snapshot.map().surfaces()->ground(walker),
                    leg, walk_finder_, sticky);
  };
  if (plan.kind() == RequestKind::kWalk) {
    return sticky.Unless(FindMultiLegPath(request, snap_reach, walk));
  }

  AIRLANE_ASSIGN_OR_RETURN(
      const ViewPtr view,
      snapshot.ViewFor({layer, request.ignore, request.forbidden_zones},
                       interrupt));
  const ZoneCosts zone_costs(snapshot, {});
  const auto fly = [&](const PathRequest& leg) {
    return FindLeg({snapshot, *view, zone_costs, sticky, finder_, line_}, leg);
  };
  return sticky.Unless(
      FindMultiLegPath(request, snap_reach, [&](const PathRequest& leg) {
        return FindMixedRoute({snapshot, *view, ground, fly, walk, sticky}, leg,
                              walk_finder_.search());
      }));
}

}  // namespace airlane
