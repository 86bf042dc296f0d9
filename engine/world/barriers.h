#pragma once

#include "engine/geometry/probe.h"
#include "engine/world/snapshot.h"

namespace airlane {

// The true shapes that one agent must keep its radius from: the level, the
// outside of the bounds, the obstacles in force and the forbidden zones.
struct Barriers {
  void Examine(Probe& probe) const {
    probe.TryOutside(snapshot.map().grid().bounds());
    snapshot.map().Examine(probe);
    snapshot.DescendObstacles(probe, [&](const Obstacle& obstacle) {
      if (obstacle.InForce(ignore)) obstacle.solid.Examine(probe);
    });
    if (forbidden_zones.empty()) return;
    snapshot.DescendZones(probe, [&](const Zone& zone) {
      if (zone.HasAny(forbidden_zones)) zone.solid.Examine(probe);
    });
  }

  const Snapshot& snapshot;
  const Ignore& ignore;
  const Tags& forbidden_zones;
};

}  // namespace airlane
