// Estimates the flight distance from many points to one root, with few
// searches.
//
// The tree holds the routes that have been found so far. A point that sees one
// of their corners goes that way, and only a point that sees none needs a
// search.
#pragma once

#include <optional>
#include <vector>

#include "engine/octree/octree.h"
#include "engine/world/zone_costs.h"

namespace airlane {

// In voxels. What it is given must outlive it.
class RouteTree {
 public:
  using Corner = uint32_t;
  static constexpr Corner kRoot = 0;

  // A point on a route, and the cost from there to the root.
  struct Mark {
    GridPoint point;
    double cost;
  };

  RouteTree(const Octree& tree, const ZoneCosts& zone_costs,
            const GridPoint& root)
      : tree_(tree), zone_costs_(zone_costs), corners_{{{root, 0}, kRoot}} {}

  const Mark& at(Corner corner) const { return corners_[corner].mark; }

  // `route` must end at the root. Returns the corner after its first point.
  Corner Add(const Line& route);

  // The corner that `point` should head for, or nothing if it needs a search.
  // `hint` is that of a point nearby.
  std::optional<Corner> CornerFor(const GridPoint& point, Corner hint);

  // Where the route from `point` by way of `corner` is after `distance`, but no
  // sooner than that corner.
  Mark Ahead(const GridPoint& point, Corner corner, double distance) const;

  double CostVia(const GridPoint& point, const Mark& mark) const {
    return glm::distance(point, mark.point) + mark.cost +
           (zone_costs_.empty() ? 0 : zone_costs_.Along(point, mark.point));
  }

 private:
  struct Node {
    Mark mark;
    Corner next;
  };

  Corner Append(const GridPoint& point, Corner next);

  // Skips the corners that `point` can cut.
  Corner Climb(const GridPoint& point, Corner corner) const;

  const Octree& tree_;
  const ZoneCosts& zone_costs_;
  std::vector<Node> corners_;
};

}  // namespace airlane
