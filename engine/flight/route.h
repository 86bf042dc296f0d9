#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/geometry/vec.h"
#include "engine/world/ignore.h"

namespace airlane {

// A polyline that an agent means to fly, in world units.
struct Route {
  std::vector<Vec3> points;        // Two or more.
  std::optional<double> radius{};  // Absent means the map's smallest.
  Ignore ignore{};
};

// The first place at which a route is not free.
struct Blockage {
  size_t segment = 0;    // From that point of the route to the next.
  std::string obstacle;  // Empty for the level or the bounds.

  bool operator==(const Blockage&) const = default;
};

}  // namespace airlane
