#pragma once

#include <deque>

#include "engine/octree/octree.h"

namespace airlane {

// The routes that were searched for the latest members of a group. They must
// all be clear in one tree. One thread at a time.
//
// A member may join a route between two of its corners if it sees both. The
// route could then have gone by way of the member, so the joined path is longer
// than the best by no more than that detour.
class GroupRoutes {
 public:
  void Add(const Line& line);

  // Stores a clear line from `start` to `end` in `line`, and returns true, if
  // it can join a route to there with a small detour.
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
