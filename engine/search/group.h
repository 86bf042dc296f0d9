#pragma once

#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "engine/search/end_finder.h"
#include "engine/search/group_routes.h"

namespace airlane {

// What the members of a group learn from those before them.
struct Group {
  // A member asks of each halt whether it can get there, so they are few.
  static constexpr size_t kMostHalts = 8;

  // Those that lead to that very point. Null if too many points have some.
  GroupRoutes* RoutesTo(const GridPoint& point) {
    for (auto& [end, its_routes] : routes) {
      if (end == point) return &its_routes;
    }
    if (routes.size() > 2 * kMostHalts) return nullptr;
    return &routes.emplace_back(point, GroupRoutes()).second;
  }

  // The goal is the same for all, and may be blocked.
  bool has_sought_goal = false;
  std::optional<PathEnd> goal;

  // Where the partial paths end, each for all who are cut off together.
  std::vector<Box> halts;

  std::deque<std::pair<GridPoint, GroupRoutes>> routes;
};

}  // namespace airlane
