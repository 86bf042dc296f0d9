// Lets the members of a group join each other's routes instead of searching.
#pragma once

#include <deque>

#include "engine/octree/octree.h"

namespace airlane {

// The routes that were searched for the latest members of a group. They must
// all be clear in one tree. One thread at a time.
//
// A member may join a route between two of its corners if it has line of sight
// to both. The route could then have passed through the member's position, so
// the joined path exceeds the best one by at most that detour.
class GroupRoutes {
 public:
  void Add(const Line& line);

  // If `start` can join a route to `end` with a small detour, stores the joined
  // line in `line` and returns true.
  bool Join(const Octree& tree, const GridPoint& start, const GridPoint& end,
            Line& line) const;

 private:
  struct Route {
    Line line;
    double length;
  };

  std::deque<Route> routes_;  // The latest first.
};

}  // namespace airlane
