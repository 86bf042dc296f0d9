#pragma once

#include "tests/bench/subject.h"

namespace airlane {

// The time of a step for crowds of several sizes, and how many agents a server
// steps at 30 Hz.
void MeasureAgents(const Trial& trial);

}  // namespace airlane
