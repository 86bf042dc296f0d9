// The exact geometry that blocks one request, for sweeps and distance queries.
#pragma once

#include <vector>

#include "engine/geometry/probe.h"
#include "engine/world/snapshot.h"

namespace airlane {

// The true shapes that one agent must keep its radius from: the level, the
// outside of the bounds, the enabled obstacles that it does not ignore, and the
// forbidden zones.
struct Barriers {
  // Tests the probe against all of them.
  void Examine(Probe& probe) const {
    probe.TryOutside(snapshot.map().grid().bounds());
    snapshot.map().Examine(probe);
    snapshot.obstacles().Descend(probe, [&](const Obstacle& obstacle) {
      if (obstacle.InForce(ignore)) obstacle.solid.Examine(probe);
    });
    if (forbidden_zones.empty()) return;
    snapshot.contents().zones.Descend(probe, [&](const Zone& zone) {
      if (zone.HasAny(forbidden_zones)) zone.solid.Examine(probe);
    });
  }

  // The blocking obstacles and forbidden zones that may touch `box`.
  std::vector<const Solid*> SolidsIn(const Aabb& box) const {
    std::vector<const Solid*> solids;
    snapshot.obstacles().ForEachIn(box, [&](const Obstacle& obstacle) {
      if (obstacle.InForce(ignore)) solids.push_back(&obstacle.solid);
    });
    snapshot.contents().zones.ForEachIn(box, [&](const Zone& zone) {
      if (zone.HasAny(forbidden_zones)) solids.push_back(&zone.solid);
    });
    return solids;
  }

  const Snapshot& snapshot;
  const Ignore& ignore;
  const Tags& forbidden_zones;
};

}  // namespace airlane
