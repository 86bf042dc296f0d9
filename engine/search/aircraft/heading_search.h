// The search over an aircraft's position and heading: a hybrid A* (Dolgov and
// others, 2008) in three dimensions.
//
// Each state tries short steps to all sides, and a straight run at the next
// corner of the plain route. The estimate is the distance along plain routes,
// plus the cost of turning to them. A state that sees the goal also tries a
// Dubins curve to it, which is how the search ends exactly there.
#pragma once

#include <optional>
#include <vector>

#include "engine/search/aircraft/clearway.h"

namespace airlane {

// In voxels.
struct Mission {
  FlightState start;  // At rest, it may leave in any direction.

  // The plain route to each via point in turn, and then to the goal.
  std::vector<Line> legs;

  std::optional<GridPoint> arrive_heading{};

  // Whether the goal counts only if the aircraft has room to circle afterwards.
  bool must_circle = false;

  // Whether a point is within the goal's tolerance.
  absl::FunctionRef<bool(const GridPoint&)> is_near_goal;

  // A plain route between two points, or an empty line.
  absl::FunctionRef<Line(const GridPoint&, const GridPoint&)> find_route;
};

struct Sortie {
  enum class Outcome { kArrived, kOutOfSteps, kNoWay, kNoApproach, kNoWayOn };

  Outcome outcome;
  Flight flight;  // If it has not arrived, it gets as near as it can.
  uint32_t steps;
};

Sortie SearchHeadings(const Clearway& way, const Mission& mission,
                      uint32_t most_steps);

}  // namespace airlane
