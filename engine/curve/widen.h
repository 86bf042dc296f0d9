// Applies a request's margin to a line.
#pragma once

#include "engine/curve/airspace.h"

namespace airlane {

// Pushes a clear line away from the barriers until it has the airspace's
// margin. Where there is less room than that, the line runs near the middle of
// the gap. Its ends do not move, and it passes each barrier on the same side as
// before.
void Widen(const Airspace& airspace, Line& line);

}  // namespace airlane
