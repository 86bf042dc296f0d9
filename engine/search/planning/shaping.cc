#include "engine/search/planning/shaping.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "engine/curve/describe.h"
#include "engine/curve/flight_plan.h"
#include "engine/curve/widen.h"
#include "engine/search/planning/request_airspace.h"
#include "engine/world/altitude.h"

namespace airlane {
namespace {

class Shaper {
 public:
  Shaper(const Airspace& airspace, const PathRequest& request, FindPathFn find,
         Path& path)
      : airspace_(airspace),
        request_(request),
        find_(find),
        map_(airspace.barriers.snapshot.map()),
        voxel_(map_.grid().voxel_size()),
        path_(path) {}

  void Run() {
    const Anchors anchors = AnchorsOf(path_);
    Track track;
    if (request_.curve) {
      track = PlanCurve(*request_.curve, anchors);
    } else {
      for (const Anchor& anchor : anchors) {
        track.push_back({.point = anchor.point, .vias = anchor.vias});
      }
    }
    StoreResult(track);
  }

 private:
  // Converts the path to grid space and applies the margin. Each leg is widened
  // separately, so that via points do not move.
  Anchors AnchorsOf(const Path& path) const {
    const auto at = [&](size_t i) {
      return map_.grid().ToGrid(path.points[i]);
    };
    Anchors anchors = {{at(0)}};
    size_t first = 0;
    for (size_t leg = 0; leg <= path.via_indices.size(); ++leg) {
      const bool to_via = leg < path.via_indices.size();
      const size_t last =
          to_via ? path.via_indices[leg] : path.points.size() - 1;
      Line line;
      for (size_t i = first; i <= last; ++i) line.push_back(at(i));
      if (request_.margin > 0) Widen(airspace_, line);
      for (size_t i = 1; i < line.size(); ++i) anchors.push_back({line[i]});
      anchors.back().vias += to_via ? 1 : 0;
      first = last;
    }
    return anchors;
  }

  // Searches a new route from `point` through the same via points to the same
  // end, with what is left of the budget.
  std::optional<Anchors> RouteFrom(const GridPoint& point) {
    const uint32_t budget = request_.max_expansions;
    if (path_.expansions >= budget) return std::nullopt;
    PathRequest again{
        .start = InWorld(map_, request_.altitude, {point}).front(),
        .goal = path_.points.back(),
        .radius = request_.radius,
        .snap_distance = 0,
        .max_expansions = budget - path_.expansions,
        .ignore = request_.ignore,
        .forbidden_zones = request_.forbidden_zones,
        .altitude = request_.altitude,
        .curve = request_.curve,
        .search = request_.search};
    for (const uint32_t via : path_.via_indices) {
      again.via.push_back(path_.points[via]);
    }
    const Path path = find_(again).value_or(Path());
    path_.expansions += path.expansions;
    if (path.status != PathStatus::kComplete) return std::nullopt;
    Anchors anchors = AnchorsOf(path);
    Line line;
    for (const Anchor& anchor : anchors) line.push_back(anchor.point);
    if (!airspace_.keeps_to_volumes(line)) return std::nullopt;
    return anchors;
  }

  Track PlanCurve(const CurveRequest& asked, const Anchors& anchors) {
    FlightPlan plan =
        PlanFlight(airspace_, FlightLimits::For(asked, voxel_).In(voxel_),
                   anchors, GridPoint(asked.velocity / voxel_),
                   [&](const GridPoint& point) { return RouteFrom(point); });
    if (plan.track.size() == 1) {
      plan.track.push_back({plan.track.front().point});
      plan.speeds.push_back(plan.speeds.front());
    }
    path_.curve = Describe(map_, asked, plan);
    return std::move(plan.track);
  }

  void StoreResult(const Track& track) {
    Polyline flown(track);
    const Line& line = flown.line;
    std::vector<uint32_t>& via_indices = flown.via_indices;
    // Restore the exact ends and via points, which conversion may have rounded.
    std::vector<Vec3> points = InWorld(map_, request_.altitude, line);
    points.front() = path_.points.front();
    points.back() = path_.points.back();
    for (size_t i = 0; i < via_indices.size(); ++i) {
      points[via_indices[i]] = path_.points[path_.via_indices[i]];
    }
    if (request_.margin > 0 || request_.curve) {
      path_.points = std::move(points);
      path_.via_indices = std::move(via_indices);
    }
    Measure(airspace_, request_, line, path_);
  }

  const Airspace& airspace_;
  const PathRequest& request_;
  FindPathFn find_;
  const Map& map_;
  const double voxel_;
  Path& path_;
};

}  // namespace

absl::Status ShapePath(const LegContext& context, const PathRequest& request,
                       FindPathFn find, Path& path) {
  return WithAirspace(context, request, path, [&](const Airspace& airspace) {
    Shaper(airspace, request, find, path).Run();
  });
}

}  // namespace airlane
