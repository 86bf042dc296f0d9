#include "engine/search/no_route.h"

#include <tuple>

#include "engine/octree/sight.h"
#include "engine/search/diagnosis.h"

namespace airlane {
namespace {

// The end that is not where the game is, or else has the less room.
Failure::End ShutInByLevel(const Map& map, const View& view, const Place& start,
                           const Place& goal) {
  const PlaySpace& play = map.PlaySpaceOf(view.layer());
  const auto freedom = [&](const Place& place) {
    const ComponentId component = view.ComponentOf(place.box);
    return std::tuple(play.Includes(component), play.VolumeOf(component));
  };
  return freedom(start) < freedom(goal) ? Failure::End::kStart
                                        : Failure::End::kGoal;
}

// A line between the two through the level without its obstacles.
Line BareLine(const LegSetting& setting, const Place& start, const Place& goal,
              RouteFinder& finder) {
  const View bare(setting.space.view.layer());
  Line line = {start.point, goal.point};
  if (InSight(bare.tree(), start.point, goal.point)) return line;
  const auto in_bare = [&](const Place& place) {
    return Place{place.point,
                 bare.tree().BoxAt(Voxel(place.point)).value_or(Box())};
  };
  static const SearchOptions kPlain;
  finder.Begin({.options = &kPlain, .tolls = &setting.tolls});
  finder
      .Find(bare, in_bare(start), {in_bare(goal)},
            RouteFinder::Zones::kOverlooked, setting.interrupt, line)
      .IgnoreError();  // The caller sees the interrupt too.
  return line;
}

}  // namespace

void ExplainNoRoute(const LegSetting& setting, const PathRequest& request,
                    const Place& start, const Place& goal, RouteFinder& finder,
                    Path& path) {
  const View& view = setting.space.view;
  const Connectivity& connectivity = setting.space.connectivity;
  const Diagnosis diagnosis(
      {setting.snapshot, request.ignore, request.forbidden_zones},
      view.layer().radius(), path);
  if (!view.SameComponent(start.box, goal.box)) {
    diagnosis.ApartByLevel(
        ShutInByLevel(setting.snapshot.map(), view, start, goal), "route");
    return;
  }

  const Box* shut_in = connectivity.ShutIn(view, start.box, goal.box);
  Octree::Cursor cursor(view.tree());
  Box last = start.box;  // Known to be within reach.
  const auto reaches = [&](const GridPoint& point) -> std::optional<bool> {
    const std::optional<Box> box = cursor.BoxAt(Voxel(point));
    if (!box) return std::nullopt;
    const Box before = std::exchange(last, *box);
    return box->key() == before.key() ||
           box->voxels.SharesFaceWith(before.voxels) ||
           connectivity.Connects(view, before, *box, setting.interrupt)
               .value_or(false);
  };
  diagnosis.ApartByBarrier(shut_in == nullptr      ? Failure::End::kNone
                           : shut_in == &start.box ? Failure::End::kStart
                                                   : Failure::End::kGoal,
                           "route", BareLine(setting, start, goal, finder),
                           reaches);
}

}  // namespace airlane
