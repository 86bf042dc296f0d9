#pragma once

#include "tests/bench/subject.h"

namespace airlane {

// Paths a second through a real server on loopback, driven by the load tool's
// code, and through the engine alone on as many threads.
void MeasureServed(const Trial& trial);

}  // namespace airlane
