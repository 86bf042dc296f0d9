// Whether a route is still free.
//
// The level, an obstacle or a forbidden zone blocks a route if its true shape,
// at its present pose, comes within the radius. So does space that the bake
// left out, such as the inside of a filled mesh.
#pragma once

#include <optional>
#include <variant>

#include "absl/status/statusor.h"
#include "engine/base/interrupt.h"
#include "engine/flight/route.h"
#include "engine/world/snapshot.h"

namespace airlane {

// Refuses too few or too many points, and any that is not finite.
absl::Status CheckPoints(const Route& route);

// Nothing if the route is free. Fails with INVALID_ARGUMENT or CANCELLED.
absl::StatusOr<std::optional<Blockage>> CheckRoute(
    const Snapshot& snapshot, const Route& route,
    Interrupt interrupt = NeverInterrupt);

// The distance within which an obstacle blocks the route. It is slightly above
// the radius, so that touching blocks an agent of radius 0.
double ClearanceOf(const Map& map, const Route& route);

// Something that may block routes.
using Blocker =
    std::variant<const Obstacle*, const Zone*, const ScheduledBody*>;

// Stores in `blockage` where `blocker` first blocks the route, unless it
// already holds an earlier blockage. On the same segment, the level comes
// first, then obstacles, zones and bodies, each in order of name.
void FindBlockage(const Blocker& blocker, const Route& route, double clearance,
                  std::optional<Blockage>& blockage);

}  // namespace airlane
