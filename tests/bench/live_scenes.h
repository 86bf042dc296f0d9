// Compares searches among obstacles with those on a map that has the same
// shapes baked in.
#pragma once

#include <vector>

#include "engine/world/edit.h"
#include "tests/bench/subject.h"

namespace airlane {

// Spheres with radii between those, in voxels, each on one of the paths.
std::vector<AddObstacle> SpheresOnPaths(const Trial& trial, int count,
                                        double least, double most);

void MeasureLiveScenes(const Trial& trial);

}  // namespace airlane
