// The Surveyor's answers to the queries in surface_queries.h.

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "engine/search/ends/end_finder.h"
#include "engine/search/planning/access_check.h"
#include "engine/search/planning/planner.h"
#include "engine/search/walking/feet.h"
#include "engine/search/walking/landing_spots.h"
#include "engine/spatial/foothold_search.h"
#include "engine/spatial/surveyor.h"

namespace airlane {
namespace {

// A corner that is nearer than this many voxels gives no direction.
constexpr double kNearCorner = 4 * kInset;

absl::Status Check(const NearestFootholds& query) {
  AIRLANE_RETURN_IF_ERROR(CheckPoint("point", query.point));
  AIRLANE_RETURN_IF_ERROR(CheckCount("count", query.count, limits::kFootholds));
  AIRLANE_RETURN_IF_ERROR(
      CheckNotNegative("max_distance", query.max_distance.value_or(0)));
  AIRLANE_RETURN_IF_ERROR(CheckSlope(query.max_slope.value_or(0)));
  return CheckIgnore(query.ignore);
}

absl::Status Check(const LandingPlaces& query) {
  AIRLANE_RETURN_IF_ERROR(CheckPoint("point", query.point));
  AIRLANE_RETURN_IF_ERROR(CheckPoint("from", query.from.value_or(query.point)));
  AIRLANE_RETURN_IF_ERROR(CheckPositive("max_distance", query.max_distance));
  AIRLANE_RETURN_IF_ERROR(CheckCount("count", query.count, limits::kLandings));
  return CheckNotNegative("spacing", query.spacing.value_or(0));
}

absl::Status Check(const Map& map, const DistanceField& query) {
  AIRLANE_RETURN_IF_ERROR(CheckPoint("goal", query.goal));
  if (query.positions.size() > limits::kFieldWalkers) {
    return absl::InvalidArgumentError(
        absl::StrCat("positions may hold at most ", limits::kFieldWalkers,
                     ", but has ", query.positions.size()));
  }
  AIRLANE_RETURN_IF_ERROR(CheckSnap(query.snap_distance));
  AIRLANE_RETURN_IF_ERROR(CheckIgnore(query.ignore));
  return CheckRestrictions(map, query.forbidden_zones, {});
}

PathStatus StatusWithoutFooting(const Grid& grid, const Vec3& point,
                                PathStatus blocked) {
  if (!CheckPoint("", point).ok()) return PathStatus::kInvalid;
  return grid.bounds().Contains(point) ? blocked : PathStatus::kOutOfBounds;
}

Bearing BearingAlong(const Grid& grid, const Axes& axes,
                     std::span<const Footing> corners, const Line& line) {
  const double distance = LengthOf(line) * grid.voxel_size();
  for (const Footing& corner : corners) {
    const PlanPoint way = axes.Flat(corner.point - corners.front().point);
    if (glm::length(way) > kNearCorner) {
      return {PathStatus::kComplete, distance, grid.ToWorld(corner.point),
              Vec3(axes.Raise(glm::normalize(way), 0))};
    }
  }
  return {PathStatus::kComplete, distance, grid.ToWorld(corners.back().point)};
}

}  // namespace

template <typename Query>
absl::StatusOr<typename Query::Answer> Surveyor::AnswerWithShipsDrawn(
    const Query& query) const {
  AIRLANE_ASSIGN_OR_RETURN(const SnapshotPtr drawn,
                           snapshot_.WithAllShipsDrawn(interrupt_));
  return Surveyor(*drawn, pathfinder_, interrupt_).Answer(query);
}

absl::StatusOr<NearestFootholds::Answer> Surveyor::Answer(
    const NearestFootholds& query) const {
  if (snapshot_.has_ships()) return AnswerWithShipsDrawn(query);
  AIRLANE_RETURN_IF_ERROR(Check(query));
  AIRLANE_RETURN_IF_ERROR(ChooseWalker(snapshot_.map().walkers(), {}).status());
  AIRLANE_ASSIGN_OR_RETURN(const Surfaces::Ptr surfaces,
                           snapshot_.SurfacesFor(query.ignore, {}, interrupt_));
  const StickyInterrupt interrupt{interrupt_};
  return interrupt.Unless<NearestFootholds::Answer>(
      FootholdSearch(snapshot_, *surfaces, query, interrupt).Run());
}

absl::StatusOr<LandingPlaces::Answer> Surveyor::Answer(
    const LandingPlaces& query) const {
  if (snapshot_.has_ships()) return AnswerWithShipsDrawn(query);
  const Grid& grid = snapshot_.map().grid();
  AIRLANE_RETURN_IF_ERROR(Check(query));
  AIRLANE_ASSIGN_OR_RETURN(
      const size_t walker,
      ChooseWalker(snapshot_.map().walkers(), query.walker));
  const Access access{query.radius, query.ignore, query.forbidden_zones};
  AIRLANE_ASSIGN_OR_RETURN(const ViewPtr air, ViewFor(access));
  AIRLANE_ASSIGN_OR_RETURN(
      const Surfaces::Ptr surfaces,
      snapshot_.SurfacesFor(query.ignore, query.forbidden_zones, interrupt_));
  const std::optional<PathEnd> origin =
      FindEnd(*air, access, query.from.value_or(query.point),
              query.from ? kDefaultSnap : 0);
  if (!origin) {
    return absl::InvalidArgumentError(
        query.from
            ? "from is not in free air; start from the nearest free point"
            : "point is not in free air, so say where to fly from");
  }

  const StickyInterrupt interrupt{interrupt_};
  const auto can_fly_to = [&](const GridPoint& hover) {
    return air->Connects(origin->place.box,
                         air->tree().BoxAt(Voxel(hover)).value(), interrupt);
  };
  const double spacing = query.spacing.value_or(
      std::max({2 * air->layer().radius(),
                2 * surfaces->walkers()[walker].radius, grid.voxel_size()}));
  const LandingSpotFinder spots(grid, *air, surfaces->ground(walker));
  LandingPlaces::Answer answer;
  const auto take = [&](const Footing& footing) {
    const Vec3 feet = grid.ToWorld(footing.point);
    for (const Landing& taken : answer.landings) {
      if (glm::distance(taken.point, feet) < spacing) return false;
    }
    const std::optional<LandingSpot> spot = spots.At(footing);
    if (spot && can_fly_to(spot->hover)) {
      answer.landings.push_back({feet, grid.ToWorld(spot->hover)});
    }
    return answer.landings.size() == query.count;
  };
  surfaces->ground(walker).Nearest(
      grid.ToGrid(query.point), query.max_distance / grid.voxel_size(),
      [](const Box& /*slab*/) { return true; }, take, interrupt);
  return interrupt.Unless<LandingPlaces::Answer>(std::move(answer));
}

absl::StatusOr<DistanceField::Answer> Surveyor::Answer(
    const DistanceField& query) const {
  if (snapshot_.has_ships()) return AnswerWithShipsDrawn(query);
  const Map& map = snapshot_.map();
  AIRLANE_RETURN_IF_ERROR(Check(map, query));
  AIRLANE_ASSIGN_OR_RETURN(const size_t walker,
                           ChooseWalker(map.walkers(), query.walker));
  AIRLANE_ASSIGN_OR_RETURN(
      const Surfaces::Ptr surfaces,
      snapshot_.SurfacesFor(query.ignore, query.forbidden_zones, interrupt_));
  const Ground& ground = surfaces->ground(walker);
  const StickyInterrupt interrupt{interrupt_};
  const auto locate = [&](const Vec3& point) -> std::optional<Feet> {
    if (!CheckPoint("", point).ok() || interrupt()) return std::nullopt;
    return LocateFeet({snapshot_, query.ignore, query.forbidden_zones}, ground,
                      point, query.snap_distance, interrupt);
  };

  const std::optional<Feet> goal = locate(query.goal);
  const PathStatus without_walk =
      goal ? PathStatus::kUnreachable
           : StatusWithoutFooting(map.grid(), query.goal,
                                  PathStatus::kGoalBlocked);
  DistanceField::Answer answer;
  std::vector<Footing> walkers;
  std::vector<size_t> owners;  // Each walker's index in query.positions.
  for (const Vec3& position : query.positions) {
    const std::optional<Feet> feet = locate(position);
    if (feet) {
      walkers.push_back(feet->footing);
      owners.push_back(answer.bearings.size());
    }
    answer.bearings.push_back(
        {feet ? without_walk
              : StatusWithoutFooting(map.grid(), position,
                                     PathStatus::kStartBlocked)});
  }
  if (goal) {
    WalkFinder& finder = pathfinder_.planner().walk_finder();
    AIRLANE_RETURN_IF_ERROR(finder.Spread(
        ground, goal->footing, walkers, interrupt,
        [&](size_t i, const Line& line) {
          answer.bearings[owners[i]] =
              BearingAlong(map.grid(), ground.axes(), finder.corners(), line);
        }));
  }
  return interrupt.Unless<DistanceField::Answer>(std::move(answer));
}

}  // namespace airlane
