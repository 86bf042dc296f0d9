// A request's altitude band, applied to one map.
#pragma once

#include <vector>

#include "engine/bake/map.h"
#include "engine/octree/band.h"
#include "engine/surface/plan.h"
#include "engine/world/access.h"

namespace airlane {

// The space that the band allows, in world units and in voxels.
inline Aabb InWorld(const Map& map, const AltitudeBand& band) {
  const int up = Axes(map.level().up).up();
  Aabb box{Vec3(-kInfinity), Vec3(kInfinity)};
  box.lo[up] = band.lowest.value_or(-kInfinity);
  box.hi[up] = band.highest.value_or(kInfinity);
  return box;
}
inline Band InGrid(const Map& map, const AltitudeBand& band) {
  if (!band.is_limited()) return {};
  const int up = Axes(map.level().up).up();
  const Aabb box = InWorld(map, band);
  return {up, map.grid().ToGrid(box.lo)[up], map.grid().ToGrid(box.hi)[up]};
}

// Converts a line to world units, and keeps rounding from taking any of its
// points out of the band.
inline std::vector<Vec3> InWorld(const Map& map, const AltitudeBand& band,
                                 const Line& line) {
  const Aabb allowed = InWorld(map, band);
  std::vector<Vec3> points;
  points.reserve(line.size());
  for (const GridPoint& point : line) {
    points.push_back(
        glm::clamp(map.grid().ToWorld(point), allowed.lo, allowed.hi));
  }
  return points;
}

}  // namespace airlane
