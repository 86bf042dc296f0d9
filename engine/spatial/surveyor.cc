#include "engine/spatial/surveyor.h"

#include <utility>

#include "absl/container/flat_hash_set.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "engine/search/ends/end_finder.h"
#include "engine/search/planning/access_check.h"
#include "engine/search/planning/planner.h"
#include "engine/spatial/free_sampler.h"
#include "engine/spatial/tactics/tactics.h"
#include "engine/world/altitude.h"

namespace airlane {
namespace {

// How many candidates may be drawn, on average, for each point requested.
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

Aabb RegionOf(const Map& map, const RandomPoints& query) {
  return query.within.value_or(map.grid().bounds())
      .Clipped(InWorld(map, query.access.altitude));
}

// The boxes that a flight from `origin` can reach, using only boxes within
// `distance` voxels of it. Some are missing if it is interrupted.
std::vector<VoxelBox> BoxesJoinedWithin(const View& view, const Band& band,
                                        const Place& origin, double distance,
                                        Interrupt interrupt) {
  std::vector<Box> reached = {origin.box};
  absl::flat_hash_set<uint64_t> seen = {origin.box.key()};
  std::vector<VoxelBox> boxes;
  while (boxes.size() < reached.size()) {
    if (boxes.size() % 64 == 63 && interrupt()) break;
    const Box box = reached[boxes.size()];
    boxes.push_back(box.voxels);
    view.ForEachNeighbour(box, [&](const Box& next) {
      const VoxelBox& voxels = next.voxels;
      if (voxels.Overlaps(band.voxels()) &&
          glm::distance(voxels.NearestInside(origin.point, 0), origin.point) <=
              distance &&
          seen.insert(next.key()).second) {
        reached.push_back(next);
      }
    });
  }
  return boxes;
}

// Rejection sampling: keeps the sampler's points that are free and pass `keep`.
RandomPoints::Answer Draw(
    const Map& map, const View& view, const RandomPoints& query,
    FreeSampler sampler,
    absl::FunctionRef<bool(const Vec3&, const Box&)> keep) {
  const Band band = InGrid(map, query.access.altitude);
  RandomPoints::Answer answer;
  for (size_t draws = kDraws * (query.count + 16);
       draws > 0 && !sampler.empty() && answer.points.size() < query.count;
       --draws) {
    const Vec3 point = sampler.Draw();
    const std::optional<Place> place =
        PlaceAt(view.tree(), band, map.grid().ToGrid(point));
    if (place && keep(point, place->box)) answer.points.push_back(point);
  }
  return answer;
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
  snapshot_.obstacles().Descend(probe, [&](const Obstacle& obstacle) {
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
  AIRLANE_ASSIGN_OR_RETURN(const ViewPtr view, ViewFor(query.access));
  return IsFree::Answer{
      FindEnd(*view, query.access, query.point, 0).has_value()};
}

absl::StatusOr<NearestFree::Answer> Surveyor::Answer(
    const NearestFree& query) const {
  AIRLANE_RETURN_IF_ERROR(CheckPoint("point", query.point));
  AIRLANE_RETURN_IF_ERROR(
      CheckNotNegative("max_distance", query.max_distance.value_or(0)));
  AIRLANE_ASSIGN_OR_RETURN(const ViewPtr view, ViewFor(query.access));
  const Map& map = snapshot_.map();
  const Octree& tree = view->tree();
  const Band band = InGrid(map, query.access.altitude);
  const GridPoint center = map.grid().ToGrid(query.point);
  const double reach = query.max_distance.value_or(kInfinity);
  NearestFree::Answer answer;
  if (const std::optional<PathEnd> end = FindEnd(
          *view, query.access, query.point, query.same_side ? reach : 0)) {
    answer.point = end->point;
  } else if (!query.same_side) {
    const auto any = [](const Box& /*box*/) { return true; };
    if (const std::optional<Box> box = tree.NearestBox(
            center, reach / map.grid().voxel_size(), any, interrupt_, band)) {
      answer.point = InWorld(map, query.access.altitude,
                             {band.NearestIn(box->voxels, center)})
                         .front();
    }
  }
  if (interrupt_()) return Interrupted();
  return answer;
}

absl::StatusOr<CanReach::Answer> Surveyor::Answer(const CanReach& query) const {
  AIRLANE_RETURN_IF_ERROR(CheckPoint("from", query.from));
  AIRLANE_RETURN_IF_ERROR(CheckPoint("to", query.to));
  PathRequest request = RequestFor(query.from, query.to, query.access);
  request.snap_distance = query.snap_distance;
  // A search finds out that there is no route before it can run out of budget,
  // so a budget of 1 is enough. That early test cannot see an altitude band.
  const bool needs_search = query.access.altitude.is_limited();
  request.max_expansions = needs_search ? 0 : 1;
  AIRLANE_ASSIGN_OR_RETURN(const Path path, Find(request));
  const bool is_connected =
      path.status == PathStatus::kBudgetExhausted && !needs_search;
  return CanReach::Answer{is_connected ? PathStatus::kComplete : path.status};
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
  AIRLANE_ASSIGN_OR_RETURN(const ViewPtr held, ViewFor(query.access));
  const View& view = *held;
  if (query.reach) return DrawWithinReach(query, view);
  const Map& map = snapshot_.map();
  const Aabb region = RegionOf(map, query);
  const StickyInterrupt sticky{interrupt_};
  const auto draw = [&](bool anywhere) {
    size_t seen = 0;
    std::vector<VoxelBox> boxes;
    view.tree().ForEachBoxIn(
        map.grid().VoxelsTouching(region, view.tree().extent()),
        [&](const Box& box) {
          if (++seen % 4096 == 0 ? sticky() : sticky.fired) return;
          if (anywhere || map.IsInPlay(view, box)) {
            boxes.push_back(box.voxels);
          }
        });
    return Draw(map, view, query, {map.grid(), boxes, region, query.seed},
                [&](const Vec3& point, const Box& box) {
                  return anywhere || map.IsInPlay(view, box, point);
                });
  };
  RandomPoints::Answer answer = draw(query.anywhere);
  // If the caller's region has no play space in it, use any free space there.
  if (answer.points.empty() && !query.anywhere && query.within) {
    answer = draw(true);
  }
  return sticky.Unless<RandomPoints::Answer>(std::move(answer));
}

absl::StatusOr<RandomPoints::Answer> Surveyor::DrawWithinReach(
    const RandomPoints& query, const View& view) const {
  const Map& map = snapshot_.map();
  const double distance = query.reach->distance;
  const std::optional<PathEnd> origin =
      FindEnd(view, query.access, query.reach->center, kDefaultSnap);
  if (!origin) {
    return absl::InvalidArgumentError(
        "center is not free; start from the nearest free point");
  }
  const Vec3& center = origin->point;
  const double link =
      glm::distance(center, map.grid().ToWorld(origin->place.point));
  const StickyInterrupt sticky{interrupt_};
  const FreeSampler sampler(
      map.grid(),
      BoxesJoinedWithin(view, InGrid(map, query.access.altitude), origin->place,
                        (distance + link) / map.grid().voxel_size(), sticky),
      RegionOf(map, query).Clipped(Aabb{center, center}.Grown(distance)),
      query.seed);
  AIRLANE_RETURN_IF_ERROR(sticky.status());
  absl::Status status;
  RandomPoints::Answer answer = Draw(
      map, view, query, sampler, [&](const Vec3& point, const Box& /*box*/) {
        if (!status.ok() || glm::distance(center, point) > distance) {
          return false;
        }
        const absl::StatusOr<Path> path =
            Find(RequestFor(center, point, query.access));
        status = interrupt_() ? Interrupted() : path.status();
        return status.ok() && path->status == PathStatus::kComplete &&
               path->length <= distance;
      });
  AIRLANE_RETURN_IF_ERROR(status);
  return answer;
}

absl::StatusOr<Cover::Answer> Surveyor::Answer(const Cover& query) const {
  AIRLANE_ASSIGN_OR_RETURN(
      Places places,
      FindPlaces(snapshot_, query, pathfinder_.planner(), interrupt_));
  return Cover::Answer{std::move(places)};
}

absl::StatusOr<Vantage::Answer> Surveyor::Answer(const Vantage& query) const {
  AIRLANE_ASSIGN_OR_RETURN(
      Places places,
      FindPlaces(snapshot_, query, pathfinder_.planner(), interrupt_));
  return Vantage::Answer{std::move(places)};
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

absl::StatusOr<ViewPtr> Surveyor::ViewFor(const Access& access) const {
  AIRLANE_ASSIGN_OR_RETURN(const size_t layer,
                           CheckAccess(snapshot_.map(), access));
  return snapshot_.ViewFor({layer, access.ignore, access.forbidden_zones},
                           interrupt_);
}

std::optional<PathEnd> Surveyor::FindEnd(const View& view, const Access& access,
                                         const Vec3& point,
                                         double snap_distance) const {
  return EndFinder({snapshot_, access.ignore, access.forbidden_zones}, view,
                   access.altitude,
                   access.radius.value_or(view.layer().radius()), snap_distance,
                   interrupt_)
      .Find(point);
}

absl::StatusOr<Path> Surveyor::Find(const PathRequest& request) const {
  Planner& planner = pathfinder_.planner();
  AIRLANE_ASSIGN_OR_RETURN(
      Path path, planner.Find(snapshot_, planner.Parse(snapshot_, request),
                              interrupt_, Planner::Cause::kNotNeeded));
  if (path.status == PathStatus::kInvalid) {
    return absl::InvalidArgumentError(path.message);
  }
  return path;
}

}  // namespace airlane
