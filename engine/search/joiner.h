#pragma once

#include <optional>

#include "engine/search/group_routes.h"
#include "engine/search/offers.h"

namespace airlane {

// Takes one member of a group onto the routes of those before it, where a
// search of the whole way could hardly do better. Its arguments must outlive
// it.
class Joiner {
 public:
  Joiner(GroupRoutes& routes, const Octree& tree, const Target& target)
      : routes_(routes), tree_(tree), target_(target) {}

  // Leaves a clear line to a junction in `line` and returns true, if one is in
  // sight. The target itself must be hidden.
  bool JoinFrom(const GridPoint& start, Line& line);

  // A RouteFinder::Lookout, for the member's search once that has failed.
  std::optional<GridPoint> LookFrom(const GridPoint& point, double travelled);

  // Adds the member's line to the routes. If it ends at a junction rather than
  // the target, this extends it to the target and returns true.
  bool Complete(Line& line);

 private:
  using Junction = GroupRoutes::Junction;

  double StraightFrom(const GridPoint& point) const {
    return glm::distance(point, target_.place.point);
  }

  std::optional<Offers::Offer> BestInSight(const GridPoint& eye,
                                           Offers& offers) const;

  // A search may sight a route that leads back the way it came. These shorten a
  // line that ends at `onto`, and return where it then ends.
  Junction CutLoop(Junction onto, Line& line) const;
  Junction CutUTurn(Junction onto, Line& line) const;

  GroupRoutes& routes_;
  const Octree& tree_;
  const Target& target_;
  std::optional<Junction> junction_;  // The last that was chosen.
  double least_ = 0;  // That the member's path could be, as that one tells.
};

}  // namespace airlane
