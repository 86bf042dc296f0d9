#pragma once

#include "engine/curve/airspace.h"

namespace airlane {

// Pushes a clear line away from the barriers until it has the airspace's margin
// or, where there is less room than that, runs near the middle. Its ends stay,
// and so does its route.
void Widen(const Airspace& airspace, Line& line);

}  // namespace airlane
