// Ordinary levels, in metres with y up, and their bake on default settings.
#pragma once

#include <cmath>
#include <utility>

#include "tests/support/scenes.h"

namespace airlane {

inline MapPtr BakeFor(double radius, Level level) {
  return Bake(std::move(level), {.voxel_size = std::nullopt, .radii = {radius}})
      .value();
}

// A flat square round the origin.
inline Level Field(double half_side) {
  Level level;
  AddQuad(level, {-half_side, 0, -half_side}, {0, 0, 2 * half_side},
          {2 * half_side, 0, 0});
  return level;
}

inline Level Flipped(Level level) {
  for (Triangle& each : level.triangles) {
    std::swap(each.corners[1], each.corners[2]);
  }
  return level;
}

// Hills() has exactly this height wherever x and z are even.
inline double HillHeight(double x, double z) {
  return 5 * std::sin(x / 9) * std::sin(z / 11);
}

// From 0 to 64 along x and z.
inline Level Hills() {
  const auto at = [](int x, int z) { return Vec3(x, HillHeight(x, z), z); };
  Level level;
  for (int x = 0; x < 64; x += 2) {
    for (int z = 0; z < 64; z += 2) {
      level.triangles.push_back({{at(x, z), at(x, z + 2), at(x + 2, z + 2)}});
      level.triangles.push_back({{at(x, z), at(x + 2, z + 2), at(x + 2, z)}});
    }
  }
  return level;
}

}  // namespace airlane
