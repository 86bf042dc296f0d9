// What an aircraft does in place of stopping: it flies on, or it circles.
#pragma once

#include <optional>

#include "engine/search/aircraft/clearway.h"

namespace airlane {

struct WayOn {
  Flight flight;  // The longest that was found, if none was enough.
  std::optional<size_t>
      circle{};              // The state at which a final, whole circle starts.
  bool is_dead_end = false;  // Every way on soon ends at a wall.
  uint32_t steps = 0;        // How many the search took.
};

// Looks for a flight of that length.
WayOn FindWayOn(const Clearway& way, const FlightState& from, double length);

// Looks for a flight to the nearest level circle.
WayOn FindHoldingCircle(const Clearway& way, const FlightState& from);

// Adds circles to a flight that clears the walls, until it misses the hazards
// too. Returns whether it then does.
bool WaitByCircling(const Clearway& way, Flight& flight);

}  // namespace airlane
