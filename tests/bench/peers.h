#pragma once

#include "tests/bench/subject.h"

namespace airlane {

// Gives one sample of the queries to the default search, those over leaves and
// voxels, grid A* and OMPL.
void MeasurePeers(const Trial& trial);

}  // namespace airlane
