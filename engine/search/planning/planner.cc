#include "engine/search/planning/planner.h"

#include <chrono>

#include "engine/base/invariant.h"
#include "engine/base/status_macros.h"
#include "engine/search/flying/leg.h"
#include "engine/search/planning/group_search.h"
#include "engine/search/planning/itinerary.h"
#include "engine/search/planning/mixed_route.h"
#include "engine/search/planning/shaping.h"
#include "engine/search/planning/volume_limit.h"
#include "engine/search/walking/feet.h"
#include "engine/search/walking/walk.h"

namespace airlane {

absl::StatusOr<Path> Planner::Find(const Snapshot& snapshot,
                                   const absl::StatusOr<RequestPlan>& plan,
                                   Interrupt interrupt, Cause cause) {
  if (!plan.ok()) return InvalidPath(plan.status(), snapshot.revision());
  const auto began = std::chrono::steady_clock::now();
  absl::StatusOr<Path> path = plan->kind() == RequestKind::kFlight
                                  ? Fly(snapshot, *plan, interrupt, cause)
                                  : WalkOrMix(snapshot, *plan, interrupt);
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

absl::StatusOr<std::vector<Path>> Planner::FindGroup(const Snapshot& snapshot,
                                                     const GroupRequest& group,
                                                     Interrupt interrupt) {
  AIRLANE_ASSIGN_OR_RETURN(
      const RequestPlan plan,
      RequestPlan::Parse(snapshot.map(), group, max_expansions_));
  auto paths =
      FindMembers(snapshot, plan, group.starts, finder_, line_, interrupt);
  Trim();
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
  const Tolls tolls(snapshot, request.zone_costs);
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
    const LegSetting setting{
        .snapshot = snapshot,
        .view = *view,
        .tolls = tolls,
        .interrupt = interrupt,
        .explains = cause == Cause::kNamed,
        .band_reach = each.other_goals.empty() ? nullptr : &band_reach};
    return FindItinerary(each, snap_reach, [&](const PathRequest& leg) {
      return FindLeg(setting, leg, finder_, line_);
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
        {snapshot, *view, tolls, interrupt}, request,
        [&](const PathRequest& each) { return find(each, {}); }, path));
  }
  return path;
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
    return sticky.Unless(FindItinerary(request, snap_reach, walk));
  }

  AIRLANE_ASSIGN_OR_RETURN(
      const ViewPtr view,
      snapshot.ViewFor({layer, request.ignore, request.forbidden_zones},
                       interrupt));
  const Tolls tolls(snapshot, {});
  const auto fly = [&](const PathRequest& leg) {
    return FindLeg({snapshot, *view, tolls, sticky}, leg, finder_, line_);
  };
  return sticky.Unless(
      FindItinerary(request, snap_reach, [&](const PathRequest& leg) {
        return FindMixedRoute({snapshot, *view, ground, fly, walk, sticky}, leg,
                              walk_finder_.search());
      }));
}

}  // namespace airlane
