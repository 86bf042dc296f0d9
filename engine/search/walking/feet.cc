#include "engine/search/walking/feet.h"

#include <algorithm>

#include "engine/base/limits.h"

namespace airlane {
namespace {

// A point within this many voxels of its footing counts as there already.
constexpr double kOnTheGround = 1.0 / 64;

SweepProbe Raycast(const Barriers& barriers, const Vec3& from, const Vec3& to) {
  SweepProbe probe(from, to, 0, SweepProbe::Overlap::kMayBeLeft);
  barriers.Examine(probe);
  return probe;
}

bool IsClear(const Barriers& barriers, const Vec3& from, const Vec3& to) {
  return !Raycast(barriers, from, to).found();
}

// Whether there is a surface between a point and the ground `lift` voxels above
// it, and another one beneath it.
bool IsUnderACeiling(const Barriers& barriers, const Axes& axes,
                     const Vec3& point, double lift) {
  const Grid& grid = barriers.snapshot.map().grid();
  const Vec3 voxel_up(axes.Raise(PlanPoint(0), grid.voxel_size()));
  Vec3 bottom = point;
  bottom[axes.up()] = grid.bounds().lo[axes.up()];
  // The rays start just above the point, so as to miss a floor that it is on,
  // and end just above the bounds, which block rays too.
  const Vec3 nudge = voxel_up * kOnTheGround;
  // The ground as measured may be a little below the true one.
  return !IsClear(barriers, point + nudge, point + voxel_up * (lift + 1)) &&
         !IsClear(barriers, point + nudge, bottom + nudge);
}

// A point may be sunk into the ground by a voxel, or by a step unless that puts
// it under a ceiling.
std::optional<Footing> DropToGround(const Barriers& barriers,
                                    const Ground& ground, const Vec3& point) {
  const Grid& grid = barriers.snapshot.map().grid();
  const GridPoint in_grid = grid.ToGrid(point);
  const double height = InVoxels(ground.gait().height);
  const std::optional<Footing> nearest = ground.Under(
      in_grid, height, std::max(1.0, InVoxels(ground.gait().step)));
  if (!nearest) return std::nullopt;
  const double lift = (nearest->point - in_grid)[ground.axes().up()];
  return lift > 1 && IsUnderACeiling(barriers, ground.axes(), point, lift)
             ? ground.Under(in_grid, height, 1)
             : nearest;
}

// A point snaps to ground that is visible from one step's height above it, so
// over a kerb but not over a fence. For a point in the air, the test starts
// lower, down to one step above the surface beneath it.
std::optional<Footing> SnapToGround(const Barriers& barriers,
                                    const Ground& ground, const Vec3& point,
                                    double distance, Interrupt interrupt) {
  const Grid& grid = barriers.snapshot.map().grid();
  const Vec3 up(ground.axes().Raise(PlanPoint(0), 1));
  const double step = (InVoxels(ground.gait().step) + 0.5) * grid.voxel_size();
  const double nudge = kOnTheGround * grid.voxel_size();
  // Start just above any floor that it is on.
  const Vec3 low = point + up * nudge;
  const double most_rise =
      IsClear(barriers, low, point + up * step) ? step : nudge;
  const double least_rise =
      step - Raycast(barriers, low, low - up * distance).score();
  int candidates = 0;
  const auto on_same_side = [&](const Footing& footing) {
    if (++candidates > limits::kSnapCandidates) return true;
    const Vec3 there = grid.ToWorld(footing.point) + up * step;
    const double level = glm::dot(there - point, up);
    const double rise = std::min(most_rise, std::max(least_rise, level));
    return IsClear(barriers, point + up * rise, there) ||
           (level > nudge && IsClear(barriers, low, there));
  };
  const std::optional<Footing> nearest = ground.Nearest(
      grid.ToGrid(point), distance / grid.voxel_size(),
      [](const Box& /*slab*/) { return true; }, on_same_side, interrupt);
  return candidates <= limits::kSnapCandidates ? nearest : std::nullopt;
}

}  // namespace

std::optional<Feet> LocateFeet(const Barriers& barriers, const Ground& ground,
                               const Vec3& point, double snap_distance,
                               Interrupt interrupt) {
  const Grid& grid = barriers.snapshot.map().grid();
  const GridPoint in_grid = grid.ToGrid(point);
  std::optional<Footing> footing = DropToGround(barriers, ground, point);
  const double reach =
      SnapReach(barriers.snapshot.map(), ground, snap_distance);
  if (!footing && reach > 0) {
    footing = SnapToGround(barriers, ground, point, reach, interrupt);
  }
  if (!footing) return std::nullopt;
  const double slack = barriers.snapshot.map().level().triangle_error;
  const PlanPoint aside = ground.axes().Flat(footing->point - in_grid);
  const bool moved = glm::length(aside) > 2 * kInset ||
                     glm::distance(footing->point, in_grid) >
                         kOnTheGround + slack / grid.voxel_size();
  return Feet{*footing, moved ? grid.ToWorld(footing->point) : point, moved};
}

double SnapReach(const Map& map, const Ground& ground, double snap_distance) {
  return snap_distance == kDefaultSnap
             ? 2 * (ground.gait().radius + 1) * map.grid().voxel_size()
             : snap_distance;
}

}  // namespace airlane
