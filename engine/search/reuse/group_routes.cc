#include "engine/search/reuse/group_routes.h"

#include <algorithm>

#include "absl/container/inlined_vector.h"
#include "engine/octree/sight.h"

namespace airlane {
namespace {

constexpr size_t kRoutesKept = 48;
constexpr size_t kMostJunctionsTried = 6;

// The longest detour that joining may add, as a fraction of the path's length.
constexpr double kLongestDetour = 0.04;

// A searched route may be longer than the shortest by this fraction, and all of
// that excess may lie after the junction.
constexpr double kSlack = 0.02;

}  // namespace

void GroupRoutes::Add(const Line& line) {
  routes_.push_front({line, LengthOf(line)});
  if (routes_.size() > kRoutesKept) routes_.pop_back();
}

bool GroupRoutes::Join(const Octree& tree, const GridPoint& start,
                       const GridPoint& end, Line& line) const {
  struct Junction {
    double length;  // Of the joined path.
    const Line* route;
    size_t corner;  // The corner that the member flies to.
  };
  absl::InlinedVector<Junction, 32> junctions;
  for (const Route& route : routes_) {
    const Line& corners = route.line;
    if (corners.back() != end) continue;
    double left = route.length;
    double behind = glm::distance(start, corners[0]);
    // The last corner is skipped: the caller has found no line of sight to it.
    for (size_t i = 1; i + 1 < corners.size(); ++i) {
      const double segment = glm::distance(corners[i - 1], corners[i]);
      const double ahead = glm::distance(start, corners[i]);
      left -= segment;
      const double length = ahead + left;
      const double slack = kSlack * std::max(0.0, route.length - length);
      if (behind + ahead - segment + slack <= kLongestDetour * length) {
        junctions.push_back({length, &corners, i});
      }
      behind = ahead;
    }
  }

  std::ranges::stable_sort(junctions, {}, &Junction::length);
  junctions.resize(std::min(junctions.size(), kMostJunctionsTried));
  for (const auto& [length, route, corner] : junctions) {
    const auto next = route->begin() + static_cast<ptrdiff_t>(corner);
    if (!InSight(tree, start, next[0]) || !InSight(tree, start, next[-1])) {
      continue;
    }
    line.assign(start == *next ? 0 : 1, start);
    line.insert(line.end(), next, route->end());
    return true;
  }
  return false;
}

}  // namespace airlane
