#include "engine/search/pathfinder.h"

#include <chrono>

#include "engine/base/status_macros.h"
#include "engine/search/feet.h"
#include "engine/search/group_search.h"
#include "engine/search/itinerary.h"
#include "engine/search/leg.h"
#include "engine/search/mixed_route.h"
#include "engine/search/request_check.h"
#include "engine/search/shaping.h"
#include "engine/search/volume_limit.h"
#include "engine/search/walk.h"

namespace airlane {

Path Pathfinder::Find(const Snapshot& snapshot, const PathRequest& request) {
  return *Find(snapshot, request, NeverInterrupt);
}

absl::StatusOr<Path> Pathfinder::Find(const Snapshot& snapshot,
                                      const PathRequest& request,
                                      Interrupt interrupt, Cause cause) {
  const auto began = std::chrono::steady_clock::now();
  absl::StatusOr<Path> path =
      Answer(snapshot, WithBudget(request), interrupt, cause);
  Trim();
  if (absl::IsCancelled(path.status())) return path;
  if (!path.ok()) path = Path{.message = std::string(path.status().message())};
  path->revision = snapshot.revision();
  path->search_time = std::chrono::steady_clock::now() - began;
  return path;
}

absl::StatusOr<std::vector<Path>> Pathfinder::FindGroup(
    const Snapshot& snapshot, const GroupRequest& group, Interrupt interrupt) {
  auto paths = FindMembers(snapshot, {group.starts, WithBudget(group.each)},
                           finder_, line_, interrupt);
  Trim();
  return paths;
}

PathRequest Pathfinder::WithBudget(PathRequest request) const {
  if (request.max_expansions == 0 || request.max_expansions > max_expansions_) {
    request.max_expansions = max_expansions_;
  }
  return request;
}

void Pathfinder::Trim() {
  finder_.Trim();
  walk_finder_.search().Trim();
}

absl::StatusOr<Path> Pathfinder::Answer(const Snapshot& snapshot,
                                        const PathRequest& request,
                                        Interrupt interrupt, Cause cause) {
  AIRLANE_ASSIGN_OR_RETURN(const size_t layer,
                           CheckRequest(snapshot.map(), request));
  if (request.locomotion != Locomotion::kFly) {
    return AnswerOnFoot(snapshot, request, layer, interrupt);
  }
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

absl::StatusOr<Path> Pathfinder::AnswerOnFoot(const Snapshot& snapshot,
                                              const PathRequest& request,
                                              size_t layer,
                                              Interrupt interrupt) {
  AIRLANE_ASSIGN_OR_RETURN(const size_t walker,
                           CheckWalking(snapshot.map(), request));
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
  if (request.locomotion == Locomotion::kWalk) {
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
