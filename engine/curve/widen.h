#pragma once

#include "engine/base/interrupt.h"
#include "engine/curve/airspace.h"

namespace airlane {

// Pushes a clear line away from the barriers until it has the airspace's margin
// or, where there is less room than that, runs near the middle. Its ends stay,
// and so does its route. It stops early if interrupted.
void Widen(const Airspace& airspace, Interrupt interrupt, Line& line);

}  // namespace airlane
