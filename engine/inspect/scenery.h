// Lists a level's source geometry in pages, for the viewer to draw.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/bake/level.h"
#include "engine/base/limits.h"

namespace airlane {

// Some of a level's geometry, in the three forms that are easy to draw.
struct SceneryPage {
  std::vector<Triangle> triangles;
  std::vector<Solid::Round> rounds;
  std::vector<Aabb> blocks;
  uint64_t next = 0;  // 0 on the last page.
};

// `page` is 0 for the first page, and then the previous `next`. A page ends
// with the shape or the chunk that brings its size to `pieces`.
SceneryPage ListScenery(const Level& level, uint64_t page,
                        size_t pieces = limits::kInspectedPerPage);

// The solid's triangles. Empty for a sphere or a capsule.
std::vector<Triangle> FacesOf(const Solid& solid);

}  // namespace airlane
