#include "engine/world/altitude.h"

namespace airlane {
namespace {

int UpAxisOf(const Map& map) { return map.level().up == UpAxis::kZ ? 2 : 1; }

}  // namespace

Aabb InWorld(const Map& map, const AltitudeBand& band) {
  Aabb box{Vec3(-kInfinity), Vec3(kInfinity)};
  box.lo[UpAxisOf(map)] = band.lowest.value_or(-kInfinity);
  box.hi[UpAxisOf(map)] = band.highest.value_or(kInfinity);
  return box;
}

Band InGrid(const Map& map, const AltitudeBand& band) {
  if (!band.is_limited()) return {};
  const int up = UpAxisOf(map);
  const Aabb box = InWorld(map, band);
  return {up, map.grid().ToGrid(box.lo)[up], map.grid().ToGrid(box.hi)[up]};
}

std::vector<Vec3> InWorld(const Map& map, const AltitudeBand& band,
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
