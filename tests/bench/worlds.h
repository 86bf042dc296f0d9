// Measures updates, and searches among obstacles.
#pragma once

#include "tests/bench/subject.h"

namespace airlane {

// The median time to move a sphere two voxels in radius by one voxel, at the
// corners of paths, which hug geometry.
double MicrosToMove(const std::shared_ptr<const Map>& map,
                    std::span<const Path> paths);

void MeasureSealedRooms(const Trial& trial);
void MeasureDoor(const Trial& trial);

}  // namespace airlane
