#pragma once

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "engine/search/place.h"

namespace airlane {

// The routes that searches have found to a group's goal, for its other members
// to join. They must all lie in one view. One thread at a time.
class GroupRoutes {
 public:
  // Where the goal is after any snap, which is the same for all.
  struct Goal {
    std::optional<Place> place;
    bool snapped = false;
  };
  std::optional<Goal>& goal() { return goal_; }

  void Add(const Line& line);

  // Leaves a clear line in `line` and returns true, if a route passes near
  // enough that a search from `start` could hardly do better.
  bool Join(const Octree& tree, const GridPoint& start, const Target& target,
            Line& line) const;

 private:
  // A straight part of a route. The next follows it, unless nothing is beyond.
  struct Stretch {
    GridPoint At(double share) const { return from + (to - from) * share; }
    double ShareNearest(const GridPoint& point) const;

    GridPoint from;
    GridPoint to;
    double length;
    double beyond;  // From its end to the route's.
  };

  // How many of the nearest stretches a member tries.
  static constexpr size_t kTries = 4;

  // Squared distances and indices, the nearest first.
  using Nearest = std::array<std::pair<double, size_t>, kTries>;
  Nearest NearestTo(const GridPoint& point) const;

  // Extends `line` to the end of the route that stretch `first` is part of.
  void Follow(size_t first, Line& line) const;

  std::optional<Goal> goal_;
  std::vector<Stretch> stretches_;
};

}  // namespace airlane
