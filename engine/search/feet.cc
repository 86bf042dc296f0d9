#include "engine/search/feet.h"

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"

namespace airlane {
namespace {

// A point within this many voxels of its footing counts as there already.
constexpr double kOnTheGround = 1.0 / 64;

bool IsClear(const Barriers& barriers, const Vec3& from, const Vec3& to) {
  SweepProbe probe(from, to, 0, SweepProbe::Overlap::kMayBeLeft);
  barriers.Examine(probe);
  return !probe.found();
}

// It looks from a hair above the point, since one on a floor belongs on top of
// it, and then from a step above, to see over a kerb.
std::optional<Footing> SnapToGround(const Barriers& barriers,
                                    const Ground& ground, const Vec3& point,
                                    double distance, Interrupt interrupt) {
  const Grid& grid = barriers.snapshot.map().grid();
  const Vec3 voxel_up(ground.axes().Raise(PlanPoint(0), grid.voxel_size()));
  const Vec3 step = voxel_up * (InVoxels(ground.gait().step) + 0.5);
  const Vec3 low = point + voxel_up * kOnTheGround;
  const bool has_step_room = IsClear(barriers, low, point + step);
  int candidates = 0;
  const auto on_same_side = [&](const Footing& footing) {
    if (++candidates > limits::kSnapCandidates) return true;
    const Vec3 there = grid.ToWorld(footing.point) + step;
    return IsClear(barriers, low, there) ||
           (has_step_room && IsClear(barriers, point + step, there));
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
  std::optional<Footing> footing =
      ground.Under(in_grid, InVoxels(ground.gait().height));
  if (!footing && snap_distance > 0) {
    footing = SnapToGround(barriers, ground, point, snap_distance, interrupt);
  }
  if (!footing) return std::nullopt;
  const double slack = barriers.snapshot.map().level().triangle_error;
  const PlanPoint aside = ground.axes().Flat(footing->point - in_grid);
  const bool moved = glm::length(aside) > 2 * kInset ||
                     glm::distance(footing->point, in_grid) >
                         kOnTheGround + slack / grid.voxel_size();
  return Feet{*footing, moved ? grid.ToWorld(footing->point) : point, moved};
}

Path NoRoomAt(const Grid& grid, const Vec3& point, absl::string_view end,
              PathStatus blocked, absl::string_view problem) {
  const bool in_bounds = grid.bounds().Contains(point);
  return {.status = in_bounds ? blocked : PathStatus::kOutOfBounds,
          .message =
              absl::StrCat("the ", end, " is ",
                           in_bounds ? problem : "outside the map's bounds")};
}

}  // namespace airlane
