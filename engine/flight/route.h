// A route to check against a world, and the report of what blocks it.
//
//   Route route{.points = path.points, .radius = 0.5};
//   route.forbidden_zones = {"fire"};
//
// A route is blocked where the true shape of the level, an obstacle or a
// forbidden zone comes within its radius, and in space that the bake left out.
// These types are plain values, which any thread may copy and keep.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/search/path.h"
#include "engine/world/access.h"

namespace airlane {

// A polyline that an agent means to fly, in world units.
struct Route {
  std::vector<Vec3> points;        // Two or more.
  std::optional<double> radius{};  // Absent means the map's smallest.
  Ignore ignore{};
  std::vector<std::string> forbidden_zones{};  // Tags.

  // From Path::links. Such a segment is free for as long as its link is
  // switched on.
  std::vector<PathLink> links{};

  // From Path::times. With these, a body that has a schedule blocks the route
  // too.
  std::vector<double> times{};
};

// The first place at which a route is not free.
struct Blockage {
  size_t segment = 0;  // From points[segment] to the next point.
  // The name of the obstacle, zone or body. All are empty if the level or the
  // bounds block the route, or if the segment's link has gone.
  std::string obstacle;
  std::string zone{};
  std::string body{};

  bool operator==(const Blockage&) const = default;
};

}  // namespace airlane
