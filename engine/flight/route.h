#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/geometry/vec.h"
#include "engine/world/access.h"

namespace airlane {

// A polyline that an agent means to fly, in world units.
struct Route {
  std::vector<Vec3> points;        // Two or more.
  std::optional<double> radius{};  // Absent means the map's smallest.
  Ignore ignore{};
  std::vector<std::string> forbidden_zones{};  // Tags.
};

// The first place at which a route is not free.
struct Blockage {
  size_t segment = 0;    // From that point of the route to the next.
  std::string obstacle;  // Both names are empty for the level or the bounds.
  std::string zone{};

  bool operator==(const Blockage&) const = default;
};

}  // namespace airlane
