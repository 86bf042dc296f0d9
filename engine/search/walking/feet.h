// Puts the points that callers give onto the ground.
#pragma once

#include <optional>

#include "engine/search/path.h"
#include "engine/surface/ground.h"
#include "engine/world/barriers.h"

namespace airlane {

struct Feet {
  Footing footing;
  Vec3 point{0};  // In world space: the caller's own, unless it was moved.
  bool moved = false;
};

// The ground that a point is on, or that a walker who holds the point within
// its height stands on. Otherwise the nearest within `snap_distance` that has
// no wall, obstacle or forbidden zone in between. Nothing if interrupted.
std::optional<Feet> LocateFeet(const Barriers& barriers, const Ground& ground,
                               const Vec3& point, double snap_distance,
                               Interrupt interrupt);

// How far an end of a walk may be moved. The default takes a walker out of a
// corner, or back from a ledge.
double SnapReach(const Map& map, const Ground& ground, double snap_distance);

}  // namespace airlane
