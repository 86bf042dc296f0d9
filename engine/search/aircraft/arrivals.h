// The ways in which an aircraft may pass its goal.
#pragma once

#include <optional>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "engine/search/aircraft/clearway.h"

namespace airlane {

// In voxels. What it is given must outlive it.
class Arrivals {
 public:
  // `way` is used without its hazards. With `must_circle`, flying on for a
  // while is not enough.
  Arrivals(const Clearway& way, const GridPoint& goal, bool must_circle)
      : way_(way.With(nullptr)), goal_(goal), must_circle_(must_circle) {}

  // Whether the aircraft can fly on after the state.
  bool CanGoOn(const FlightState& state);

  // Whether the aircraft could have flown that far before it passes the goal in
  // that direction. The answer is exact only for equal climb and dive angles.
  bool CanApproach(const GridPoint& direction, double distance);

  // Level directions that allow both of those. Worked out by the first call.
  const std::vector<GridPoint>& GoodHeadings();

  // Whether some level direction has an approach, once GoodHeadings() has run.
  bool has_approach() const { return has_approach_; }

  uint32_t steps() const { return steps_; }  // That its searches have taken.

 private:
  const Clearway way_;
  const GridPoint goal_;
  const bool must_circle_;
  absl::flat_hash_set<uint64_t> dead_ends_;  // Directions at the goal, rounded.
  std::optional<std::vector<GridPoint>> good_headings_;
  bool has_approach_ = false;
  uint32_t steps_ = 0;
};

// Unit vectors all round the horizon.
std::vector<GridPoint> CompassPoints(const Airframe& airframe);

}  // namespace airlane
