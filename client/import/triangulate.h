#pragma once

#include <span>
#include <vector>

#include "engine/geometry/triangle.h"

namespace airlane {

// Cuts a polygon into triangles that face as it does. They always cover it, and
// cover nothing else unless its outline crosses itself.
//
// Where a fan from the first corner fits, that is the cut. Game engines draw
// polygons so, and it decides the surface of one that is not flat. (assimp's
// own cut both differs from that and closes some notches.)
void Triangulate(std::span<const Vec3> polygon,
                 std::vector<Triangle>& triangles);

}  // namespace airlane
