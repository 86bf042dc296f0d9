#pragma once

#include "tests/bench/subject.h"

namespace airlane {

// How well a runtime with no threads keeps to its budget, and what its ticks
// cost beside direct searches.
void MeasureEmbedded(const Trial& trial);

}  // namespace airlane
