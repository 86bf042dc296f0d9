#pragma once

#include "tests/bench/subject.h"

namespace airlane {

// The latency of one world on the real server, while another keeps every worker
// busy with each kind of heavy request in turn.
void MeasureFairness(const Trial& trial);

}  // namespace airlane
