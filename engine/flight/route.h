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

// Moves `segment` on to the one that an agent at `position` has reached, makes
// it start at the point nearest the agent, and returns it. It stops at the
// first that is nearer than the next, so a route that comes back is never cut
// short.
inline size_t TrimBehind(std::vector<Vec3>& points, size_t segment,
                         const Vec3& position) {
  Vec3 nearest =
      ClosestOnSegment(points[segment], points[segment + 1], position);
  for (; segment + 2 < points.size(); ++segment) {
    const Vec3 next =
        ClosestOnSegment(points[segment + 1], points[segment + 2], position);
    if (nearest != points[segment + 1] &&
        LengthSquared(next - position) >= LengthSquared(nearest - position))
      break;
    nearest = next;
  }
  points[segment] = nearest;
  return segment;
}

// The first place at which a route is not free.
struct Blockage {
  size_t segment = 0;    // From that point of the route to the next.
  std::string obstacle;  // Empty for the level or the bounds.

  bool operator==(const Blockage&) const = default;
};

}  // namespace airlane
