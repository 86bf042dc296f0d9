#include "engine/search/flying/no_route.h"

#include <tuple>

#include "engine/octree/sight.h"
#include "engine/search/ends/diagnosis.h"

namespace airlane {
namespace {

// Which end to blame when the level separates the two: the one outside the
// playable space, or else the one in the smaller component.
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

// Which end to blame when obstacles or zones separate the two: the one in a far
// smaller component, if there is one.
Failure::End ShutInByBarrier(double start_volume, double goal_volume) {
  constexpr double kFarLess = 0.125;
  if (start_volume < kFarLess * goal_volume) return Failure::End::kStart;
  if (goal_volume < kFarLess * start_volume) return Failure::End::kGoal;
  return Failure::End::kNone;
}

const View& BareViewOf(const LegContext& context) {
  const Map& map = context.snapshot.map();
  return *map.bare_view(map.IndexOf(context.view.layer()));
}

// If the level alone separates the two, the end to blame.
std::optional<Failure::End> SeparationByLevel(const LegContext& context,
                                              const Place& start,
                                              const Place& goal) {
  const Map& map = context.snapshot.map();
  const View& view = context.view;
  if (!map.is_altered()) {
    if (view.ComponentOf(start.box) == view.ComponentOf(goal.box)) {
      return std::nullopt;
    }
    return ShutInByLevel(map, view, start, goal);
  }
  // The bake's components no longer hold.
  const auto regions =
      RegionTree::Of(BareViewOf(context).tree(), context.interrupt);
  if (!regions.ok() ||
      regions->Connects(start.box.voxels.lo, goal.box.voxels.lo)) {
    return std::nullopt;
  }
  const auto volume = [&](const Place& place) {
    return regions->VolumeOf(regions->ComponentAt(place.box.voxels.lo));
  };
  return volume(start) < volume(goal) ? Failure::End::kStart
                                      : Failure::End::kGoal;
}

// A route from `start` to `goal` through the level alone.
Line LineIgnoringObstacles(const LegContext& context, const Place& start,
                           const Place& goal) {
  const View& bare = BareViewOf(context);
  Line line = {start.point, goal.point};
  if (InSight(bare.tree(), start.point, goal.point)) return line;
  const auto in_bare = [&](const Place& place) {
    return Place{place.point,
                 bare.tree().BoxAt(Voxel(place.point)).value_or(Box())};
  };
  static const SearchOptions kPlain;
  context.finder.Begin({.options = &kPlain, .zone_costs = &context.zone_costs});
  context.finder
      .Find(bare, in_bare(start), {in_bare(goal)}, RouteFinder::Zones::kIgnored,
            context.interrupt, line)
      .IgnoreError();  // The caller sees the interrupt too.
  return line;
}

}  // namespace

void ExplainNoRoute(const LegContext& context, const PathRequest& request,
                    const Place& start, const Place& goal, Path& path) {
  const View& view = context.view;
  const Diagnosis diagnosis(
      {context.snapshot, request.ignore, request.forbidden_zones},
      view.layer().radius(), path);
  if (const std::optional<Failure::End> end =
          SeparationByLevel(context, start, goal)) {
    diagnosis.Unreachable({.end = *end}, "route");
    return;
  }

  const auto regions = RegionTree::Of(view.tree(), context.interrupt);
  if (!regions.ok()) return;  // The caller sees the interrupt too.
  const RegionTree::Handle home = regions->ComponentAt(start.box.voxels.lo);
  Octree::Cursor cursor(view.tree());
  VoxelBox reached = start.box.voxels;
  const auto reaches = [&](const GridPoint& point) -> std::optional<bool> {
    if (reached.Contains(Voxel(point))) return true;
    const std::optional<Box> box = cursor.BoxAt(Voxel(point));
    if (!box) return std::nullopt;
    if (regions->ComponentAt(box->voxels.lo) != home) return false;
    reached = box->voxels;
    return true;
  };
  diagnosis.UnreachableByBarrier(
      ShutInByBarrier(
          regions->VolumeOf(home),
          regions->VolumeOf(regions->ComponentAt(goal.box.voxels.lo))),
      "route", LineIgnoringObstacles(context, start, goal), reaches);
}

}  // namespace airlane
