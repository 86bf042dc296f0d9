// The one building that the demo's acts need.
#pragma once

#include "engine/bake/level.h"

namespace airlane {

// Adds a floor and four walls round `room`, and a roof of bars that the camera
// sees through but no drone passes. The wall at high x has a square door with
// sides of `door`, if that is above 0.
void AddPen(const Aabb& room, double door, Level& level);

void AddBox(const Aabb& box, Level& level);

}  // namespace airlane
