#pragma once

#include <array>
#include <limits>
#include <optional>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "engine/base/lanes.h"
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
    GridPoint At(double share) const;
    double LeftFrom(double share) const {
      return length * (1 - share) + beyond;
    }
    double ShareNearest(const GridPoint& point) const;

    GridPoint from;
    GridPoint to;
    double length;
    double beyond;  // From its end to the route's.
  };

  static constexpr float kNoStretch = std::numeric_limits<float>::infinity();

  // Four stretches, as exact as it takes to rank them by distance.
  struct Sketches {
    Lanes SquaredDistanceTo(const glm::vec3& point) const;

    std::array<Lanes, 3> from{};  // Relative to `origin_`.
    std::array<Lanes, 3> along{};
    Lanes per_length_squared{};
    Lanes handicap = Splat(kNoStretch);  // Zero in the lanes that are in use.
  };

  // How many of the nearest stretches a member tries.
  static constexpr size_t kTries = 4;

  // Their indices, the nearest first.
  absl::InlinedVector<size_t, kTries> NearestTo(const GridPoint& point) const;

  // Extends `line` to the end of the route that stretch `first` is part of.
  void Follow(size_t first, Line& line) const;

  std::optional<Goal> goal_;
  GridPoint origin_{0};
  std::vector<Stretch> stretches_;
  std::vector<Sketches> sketches_;
};

}  // namespace airlane
