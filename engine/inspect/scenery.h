// Lists a world's geometry in pages, for the viewer to draw.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/base/limits.h"
#include "engine/world/snapshot.h"

namespace airlane {

// Some of a level's geometry, in the three forms that are easy to draw.
struct SceneryPage {
  std::vector<Triangle> triangles;
  std::vector<Solid::Round> rounds;
  std::vector<Aabb> blocks;
  uint64_t next = 0;  // 0 on the last page.
};

// What the holes leave of a part or, if `part` is null, of the level itself. A
// moving part is in its own frame, and all else is in world space.
//
// `page` is 0 for the first page, and then the previous `next`. A page ends
// with the shape or the chunk that brings its size to `pieces`.
SceneryPage ListScenery(const Snapshot& snapshot, const Part* part,
                        uint64_t page,
                        size_t pieces = limits::kInspectedPerPage);

// The solid's triangles. Empty for a sphere or a capsule.
std::vector<Triangle> FacesOf(const Solid& solid);

}  // namespace airlane
