#pragma once

#include <vector>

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

  // The obstacles and zones among them whose bounds touch `box`.
  std::vector<const Solid*> SolidsIn(const Aabb& box) const {
    struct Overlap {
      double Bound(const Aabb& other) const {
        return box.Touches(other) ? 0 : 1;
      }
      static double score() { return 1; }

      const Aabb& box;
    };
    std::vector<const Solid*> solids;
    const auto add = [&](const Solid& solid) {
      if (solid.bounds().Touches(box)) solids.push_back(&solid);
    };
    snapshot.DescendObstacles(Overlap{box}, [&](const Obstacle& obstacle) {
      if (obstacle.InForce(ignore)) add(obstacle.solid);
    });
    if (forbidden_zones.empty()) return solids;
    snapshot.DescendZones(Overlap{box}, [&](const Zone& zone) {
      if (zone.HasAny(forbidden_zones)) add(zone.solid);
    });
    return solids;
  }

  const Snapshot& snapshot;
  const Ignore& ignore;
  const Tags& forbidden_zones;
};

}  // namespace airlane
