#include "engine/search/flying/leg_line.h"

#include <algorithm>

#include "engine/base/invariant.h"
#include "engine/octree/sight.h"
#include "engine/world/altitude.h"

namespace airlane {
namespace {

// The room, in voxels, that a shortcut leaves for a curve.
constexpr double kCurveRoom = 0.2;

// Moves or extends one end of the line back to `point`, if PlaceAt() shifted
// it.
void Restore(const Octree& tree, const GridPoint& point, bool at_front,
             Line& line) {
  GridPoint& end = at_front ? line.front() : line.back();
  if (end == point) return;
  if (InSight(tree, point, at_front ? line[1] : line[line.size() - 2])) {
    end = point;
  } else {
    line.insert(at_front ? line.begin() : line.end(), point);
  }
}

// An end's link leads to the nearest box, which may be a detour. This takes a
// shortcut from the first point to one of the next few, if a sweep against the
// true shapes is clear.
void CutLink(const Sweeper& sweeper, double spare, size_t link_size,
             std::vector<Vec3>& points) {
  if (link_size == 0) return;
  for (size_t to = std::min(link_size + 2, points.size() - 1); to > 1; --to) {
    if (!sweeper.CanFly(points.front(), points[to], spare)) continue;
    points.erase(points.begin() + 1,
                 points.begin() + static_cast<ptrdiff_t>(to));
    return;
  }
}

}  // namespace

std::vector<Vec3> PointsOfLeg(const LegContext& context,
                              const PathRequest& request, const PathEnd& start,
                              const PathEnd* goal, Line& line) {
  AIRLANE_ASSERT(line.size() >= 2);
  const Map& map = context.snapshot.map();
  const View& view = context.view;
  const bool keeps_start = start.is_in_free_voxel();
  const bool keeps_goal = goal != nullptr && goal->is_in_free_voxel();
  if (keeps_start) {
    Restore(view.tree(), map.grid().ToGrid(request.start), true, line);
  }
  if (keeps_goal) {
    Restore(view.tree(), map.grid().ToGrid(request.goal), false, line);
  }
  std::vector<Vec3> points = InWorld(map, request.altitude, line);
  // Return the caller's exact points, which conversion may have rounded.
  if (keeps_start) points.front() = request.start;
  if (keeps_goal) points.back() = request.goal;

  const size_t goal_link = goal == nullptr ? 0 : goal->link.size();
  if (start.link.empty() && goal_link == 0) return points;
  points.insert(points.begin(), start.link.begin(), start.link.end());
  if (goal != nullptr) {
    points.insert(points.end(), goal->link.rbegin(), goal->link.rend());
  }
  // The shortcuts below would ignore zone costs and the volume limit.
  if (!context.zone_costs.empty() || request.max_volumes != 0 ||
      request.search.smoothing == Smoothing::kNone) {
    return points;
  }
  const Sweeper sweeper(
      {context.snapshot, request.ignore, request.forbidden_zones},
      request.altitude, request.radius.value_or(view.layer().radius()));
  const double spare = request.curve ? kCurveRoom * map.grid().voxel_size() : 0;
  if (sweeper.CanFly(points.front(), points.back(), spare)) {
    return {points.front(), points.back()};
  }
  CutLink(sweeper, spare, start.link.size(), points);
  std::reverse(points.begin(), points.end());
  CutLink(sweeper, spare, goal_link, points);
  std::reverse(points.begin(), points.end());
  return points;
}

}  // namespace airlane
