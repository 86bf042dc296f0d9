#include "engine/spatial/surveyor.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "engine/search/request_check.h"
#include "engine/spatial/free_sampler.h"

namespace airlane {
namespace {

// Draws for each random point that is asked for, on average.
constexpr size_t kDraws = 64;

absl::Status Interrupted() { return absl::CancelledError("query interrupted"); }

PathRequest RequestFor(const Vec3& from, const Vec3& to, const Access& access) {
  return {.start = from,
          .goal = to,
          .radius = access.radius,
          .ignore = access.ignore,
          .forbidden_zones = access.forbidden_zones,
          .altitude = access.altitude};
}

absl::Status Check(const RandomPoints& query) {
  AIRLANE_RETURN_IF_ERROR(
      CheckCount("count", query.count, limits::kRandomPoints));
  if (query.within) AIRLANE_RETURN_IF_ERROR(CheckBox("within", *query.within));
  if (!query.reach) return absl::OkStatus();
  AIRLANE_RETURN_IF_ERROR(CheckPoint("center", query.reach->center));
  return CheckPositive("distance", query.reach->distance);
}

}  // namespace

absl::StatusOr<Cast::Answer> Surveyor::Answer(const Cast& query) const {
  AIRLANE_RETURN_IF_ERROR(CheckPoint("from", query.from));
  AIRLANE_RETURN_IF_ERROR(CheckPoint("to", query.to));
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("radius", query.radius));
  AIRLANE_RETURN_IF_ERROR(CheckIgnore(query.ignore));

  SweepProbe probe(query.from, query.to, query.radius);
  Hit hit;
  const auto examine = [&](const auto& item, Hit::Kind kind) {
    if (!query.ignore.Covers(item.name, item.tags) &&
        item.solid.Examine(probe)) {
      hit.kind = kind;
      hit.name = item.name;
    }
  };
  snapshot_.map().Examine(probe);
  snapshot_.DescendObstacles(probe, [&](const Obstacle& obstacle) {
    if (obstacle.enabled) examine(obstacle, Hit::Kind::kObstacle);
  });
  if (!query.ignore_bodies) {
    snapshot_.DescendBodies(
        probe, [&](const Body& body) { examine(body, Hit::Kind::kBody); });
  }
  if (!probe.found()) return Cast::Answer();
  hit.distance = probe.score();
  hit.center = query.from + probe.direction() * hit.distance;
  hit.point = probe.point();
  hit.normal =
      probe.normal() == Vec3(0) ? Vec3(0) - probe.direction() : probe.normal();
  return Cast::Answer{std::move(hit)};
}

absl::StatusOr<IsFree::Answer> Surveyor::Answer(const IsFree& query) const {
  AIRLANE_RETURN_IF_ERROR(CheckPoint("point", query.point));
  AIRLANE_ASSIGN_OR_RETURN(const SpacePtr space, SpaceFor(query.access));
  const Map& map = snapshot_.map();
  return IsFree::Answer{PlaceAt(space->view.tree(),
                                query.access.altitude.InGrid(map),
                                map.grid().ToGrid(query.point))
                            .has_value()};
}

absl::StatusOr<NearestFree::Answer> Surveyor::Answer(
    const NearestFree& query) const {
  AIRLANE_RETURN_IF_ERROR(CheckPoint("point", query.point));
  AIRLANE_RETURN_IF_ERROR(
      CheckNotNegative("max_distance", query.max_distance.value_or(0)));
  AIRLANE_ASSIGN_OR_RETURN(const SpacePtr space, SpaceFor(query.access));
  const Map& map = snapshot_.map();
  const Octree& tree = space->view.tree();
  const Band band = query.access.altitude.InGrid(map);
  const GridPoint center = map.grid().ToGrid(query.point);
  if (PlaceAt(tree, band, center)) return NearestFree::Answer{query.point};

  const double reach = query.max_distance.value_or(kInfinity);
  Line found;
  if (query.same_side) {
    if (const std::optional<Place> place =
            Snap({snapshot_, query.access.ignore, query.access.forbidden_zones},
                 space->view, band, query.point, reach, interrupt_)) {
      found = {place->point};
    }
  } else if (const std::optional<Box> box = tree.NearestBox(
                 center, reach / map.grid().voxel_size(),
                 [](const Box& /*box*/) { return true; }, interrupt_, band)) {
    found = {band.NearestIn(box->voxels, center)};
  }
  if (interrupt_()) return Interrupted();
  if (found.empty()) return NearestFree::Answer();
  return NearestFree::Answer{
      InWorld(map, query.access.altitude, found).front()};
}

absl::StatusOr<CanReach::Answer> Surveyor::Answer(const CanReach& query) const {
  AIRLANE_RETURN_IF_ERROR(CheckPoint("from", query.from));
  AIRLANE_RETURN_IF_ERROR(CheckPoint("to", query.to));
  PathRequest request = RequestFor(query.from, query.to, query.access);
  request.snap_distance = query.snap_distance;
  // A search learns that there is no route before it can run out of budget.
  // Only a band can bar the way unnoticed.
  const bool needs_search = query.access.altitude.is_limited();
  request.max_expansions = needs_search ? 0 : 1;
  AIRLANE_ASSIGN_OR_RETURN(const Path path, Find(request));
  return CanReach::Answer{path.status == PathStatus::kBudgetExhausted &&
                                  !needs_search
                              ? PathStatus::kComplete
                              : path.status};
}

absl::StatusOr<PathLength::Answer> Surveyor::Answer(
    const PathLength& query) const {
  AIRLANE_ASSIGN_OR_RETURN(const Path path, Find(query.request));
  return PathLength::Answer{path.status, path.length, path.cost,
                            path.goal_index};
}

absl::StatusOr<RandomPoints::Answer> Surveyor::Answer(
    const RandomPoints& query) const {
  AIRLANE_RETURN_IF_ERROR(Check(query));
  AIRLANE_ASSIGN_OR_RETURN(const SpacePtr space, SpaceFor(query.access));
  const Map& map = snapshot_.map();
  const Grid& grid = map.grid();
  const Band band = query.access.altitude.InGrid(map);
  const Octree& tree = space->view.tree();
  Aabb region = query.within.value_or(grid.bounds())
                    .Clipped(query.access.altitude.InWorld(map));

  std::vector<VoxelBox> boxes;
  if (query.reach) {
    const auto& [center, distance] = *query.reach;
    const std::optional<Place> origin =
        PlaceAt(tree, band, grid.ToGrid(center));
    if (!origin) {
      return absl::InvalidArgumentError(
          "center is not free; start from the nearest free point");
    }
    region = region.Clipped(Aabb{center, center}.Grown(distance));
    boxes = BoxesJoinedWithin(space->view, band, *origin,
                              distance / grid.voxel_size());
  } else {
    tree.ForEachBoxIn(grid.VoxelsTouching(region, tree.extent()),
                      [&](const Box& box) { boxes.push_back(box.voxels); });
  }

  FreeSampler sampler(grid, boxes, region, query.seed);
  RandomPoints::Answer answer;
  for (size_t draws = kDraws * (query.count + 16);
       draws > 0 && !sampler.empty() && answer.points.size() < query.count;
       --draws) {
    const Vec3 point = sampler.Draw();
    if (!PlaceAt(tree, band, grid.ToGrid(point))) continue;
    if (query.reach) {
      const auto& [center, distance] = *query.reach;
      if (glm::distance(center, point) > distance) continue;
      AIRLANE_ASSIGN_OR_RETURN(const Path path,
                               Find(RequestFor(center, point, query.access)));
      if (path.status != PathStatus::kComplete || path.length > distance) {
        continue;
      }
      if (interrupt_()) return Interrupted();
    }
    answer.points.push_back(point);
  }
  return answer;
}

absl::StatusOr<SpatialAnswer> Surveyor::AnswerAny(
    const SpatialQuery& query) const {
  return std::visit(
      [this](const auto& kind) -> absl::StatusOr<SpatialAnswer> {
        AIRLANE_ASSIGN_OR_RETURN(auto answer, Answer(kind));
        return SpatialAnswer(std::move(answer));
      },
      query);
}

absl::StatusOr<SpacePtr> Surveyor::SpaceFor(const Access& access) const {
  AIRLANE_ASSIGN_OR_RETURN(const size_t layer,
                           CheckAccess(snapshot_.map(), access));
  return snapshot_.SpaceFor({layer, access.ignore, access.forbidden_zones},
                            interrupt_);
}

absl::StatusOr<Path> Surveyor::Find(const PathRequest& request) const {
  AIRLANE_ASSIGN_OR_RETURN(Path path,
                           pathfinder_.Find(snapshot_, request, interrupt_));
  if (path.status == PathStatus::kInvalid) {
    return absl::InvalidArgumentError(path.message);
  }
  return path;
}

}  // namespace airlane
