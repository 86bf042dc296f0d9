// Polygon triangulation, for the mesh readers.
#pragma once

#include <span>
#include <vector>

#include "engine/geometry/triangle.h"

namespace airlane {

// Appends triangles with the polygon's winding. They always cover the polygon,
// and cover nothing else unless its outline crosses itself.
//
// It uses a fan from the first corner if that is valid, and otherwise ear
// clipping. Game engines draw polygons as such fans, and for a non-planar
// polygon the choice changes the surface. (assimp's triangulation differs from
// the fan, and also closes some notches.)
void Triangulate(std::span<const Vec3> polygon,
                 std::vector<Triangle>& triangles);

}  // namespace airlane
