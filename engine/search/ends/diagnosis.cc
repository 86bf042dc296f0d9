#include "engine/search/ends/diagnosis.h"

#include <tuple>
#include <utility>

#include "engine/geometry/checks.h"
#include "engine/world/altitude.h"

namespace airlane {
namespace {

using Cause = Failure::Cause;

std::string Describe(const Failure& failure) {
  if (failure.cause == Cause::kLevel) return "the level";
  if (failure.cause == Cause::kBounds) {
    return absl::StrCat("the map's bounds, ", ToString(failure.bounds.lo),
                        " to ", ToString(failure.bounds.hi));
  }
  if (failure.cause == Cause::kTile) {
    return absl::StrCat(failure.name, ", which is not loaded");
  }
  if (failure.name.empty()) return "obstacles";
  return absl::StrCat(
      failure.cause == Cause::kZone ? "forbidden zone \"" : "obstacle \"",
      failure.name, "\"");
}

std::string Describe(const AltitudeBand& band) {
  return absl::StrCat(
      "the altitude band,",
      band.lowest ? absl::StrCat(" from ", FormatNumber(*band.lowest)) : "",
      band.highest ? absl::StrCat(" up to ", FormatNumber(*band.highest)) : "");
}

// The first blocked stretch of the line whose far side the start cannot reach.
std::pair<GridPoint, GridPoint> FirstImpassableStretch(
    const Line& line, Diagnosis::Reaches reaches) {
  constexpr double kStepsInAVoxel = 2;
  GridPoint last_reached = line.front();
  for (size_t i = 1; i < line.size(); ++i) {
    const int steps = static_cast<int>(
        glm::distance(line[i - 1], line[i]) * kStepsInAVoxel + 1);
    for (int step = 1; step <= steps; ++step) {
      const GridPoint point =
          glm::mix(line[i - 1], line[i], static_cast<double>(step) / steps);
      const std::optional<bool> reached = reaches(point);
      if (!reached) continue;
      if (!*reached) return {last_reached, point};
      last_reached = point;
    }
  }
  return {last_reached, line.back()};
}

}  // namespace

void Diagnosis::Blocked(Failure::End end, const Vec3& point,
                        const AltitudeBand& altitude,
                        absl::string_view by_level) const {
  const Map& map = barriers_.snapshot.map();
  const Aabb& bounds = map.grid().bounds();
  const auto fail = [&](Failure failure, absl::string_view problem) {
    failure.end = end;
    path_.message = absl::StrCat("the ", ToString(end), " is ", problem);
    path_.failure = std::move(failure);
  };
  const Failure by_bounds{.cause = Cause::kBounds, .bounds = bounds};
  path_.status = end == Failure::End::kStart ? PathStatus::kStartBlocked
                                             : PathStatus::kGoalBlocked;
  if (!bounds.Contains(point)) {
    path_.status = PathStatus::kOutOfBounds;
    fail(by_bounds, "outside " + Describe(by_bounds));
    return;
  }
  if (!InWorld(map, altitude).Contains(point)) {
    fail({.cause = Cause::kAltitude}, "outside " + Describe(altitude));
    return;
  }
  if (const MapTile* tile = barriers_.snapshot.MissingTileAt(point)) {
    const Failure by_tile{.cause = Cause::kTile, .name = tile->name};
    fail(by_tile, "in " + Describe(by_tile));
    return;
  }
  // An obstacle or zone is blamed if it touches the agent, or if it is nearer
  // than the level and the bounds are.
  const double voxel = map.grid().coarsest_voxel_size();
  GapProbe level(point, point, radius_ + 2 * voxel);
  map.Examine(level);
  const double to_bounds =
      MinComponent(glm::min(point - bounds.lo, bounds.hi - point));
  const double spare =
      std::max(0.0, std::min(level.score(), to_bounds) - radius_);
  if (const std::optional<Failure> barrier = BarrierNear(point, point, spare)) {
    fail(*barrier, "inside or too near " + Describe(*barrier));
  } else if (to_bounds < std::min(level.score(), radius_ + kInset * voxel)) {
    fail(by_bounds, "too near " + Describe(by_bounds));
  } else {
    fail({}, by_level);
  }
}

void Diagnosis::StopsAtTile(const std::string& tile) const {
  path_.status = PathStatus::kPartial;
  path_.failure = {.cause = Cause::kTile, .name = tile};
  path_.message = "the route goes on into " + Describe(*path_.failure);
}

void Diagnosis::UnreachableByBarrier(Failure::End shut_in,
                                     absl::string_view route, const Line& line,
                                     Reaches reaches) const {
  const Grid& grid = barriers_.snapshot.map().grid();
  const auto [before, after] = FirstImpassableStretch(line, reaches);
  const Vec3 from = grid.ToWorld(before);
  const Vec3 to = grid.ToWorld(after);
  std::optional<Failure> failure = BarrierNear(from, to, 0);
  if (!failure) failure = BarrierNear(from, to, 3 * grid.coarsest_voxel_size());
  if (!failure) failure = {.cause = Cause::kObstacle};
  failure->end = shut_in;
  Unreachable(*std::move(failure), route);
}

void Diagnosis::Unreachable(Failure failure, absl::string_view route) const {
  path_.status = PathStatus::kUnreachable;
  path_.message = absl::StrCat(
      "no ", route, " joins the start and the goal: ",
      failure.end == Failure::End::kNone
          ? "the way is sealed"
          : absl::StrCat("the ", ToString(failure.end), " is shut in"),
      " by ", Describe(failure));
  path_.failure = std::move(failure);
}

std::optional<Failure> Diagnosis::BarrierNear(const Vec3& from, const Vec3& to,
                                              double spare) const {
  const Contents& contents = barriers_.snapshot.contents();
  const double reach = radius_ + spare +
                       kRounding * barriers_.snapshot.map().grid().voxel_size();
  std::optional<Failure> largest;
  double most = 0;
  const auto weigh = [&](const Solid& solid, double threshold, Cause cause,
                         const std::string& name) {
    if (!solid.IsNear(from, to, reach + threshold)) return;
    const double size = solid.bounds().SurfaceArea();
    if (!largest || std::tie(size, largest->name) > std::tie(most, name)) {
      largest = {.cause = cause, .name = name};
      most = size;
    }
  };
  const auto is_near = [&](const Aabb& bounds) {
    return bounds.Grown(reach).IsCrossedBy(from, to);
  };
  contents.obstacles.ForEachWhere(is_near, [&](const Obstacle& obstacle) {
    if (!obstacle.InForce(barriers_.ignore)) return;
    weigh(obstacle.baked, obstacle.threshold, Cause::kObstacle, obstacle.name);
  });
  contents.zones.ForEachWhere(is_near, [&](const Zone& zone) {
    if (!zone.HasAny(barriers_.forbidden_zones)) return;
    weigh(zone.solid, 0, Cause::kZone, zone.name);
  });
  return largest;
}

}  // namespace airlane
