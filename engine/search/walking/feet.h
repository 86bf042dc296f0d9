// Places the start or the goal of a walk on the ground.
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

// Finds the ground under a point, up to a walker's height below it. Failing
// that, finds the nearest ground within `snap_distance` that has no wall,
// obstacle or forbidden zone in between. Returns nothing if interrupted.
std::optional<Feet> LocateFeet(const Barriers& barriers, const Ground& ground,
                               const Vec3& point, double snap_distance,
                               Interrupt interrupt);

// The farthest that snapping may move an end of a walk. The default is enough
// to move a walker out of a corner, or back from a ledge.
double SnapReach(const Map& map, const Ground& ground, double snap_distance);

}  // namespace airlane
