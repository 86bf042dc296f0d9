// Measures the requests that reuse routes, each against separate searches.
#pragma once

#include "tests/bench/subject.h"

namespace airlane {

void MeasureGroups(const Trial& trial);
void MeasureRepaths(const Trial& trial);

}  // namespace airlane
