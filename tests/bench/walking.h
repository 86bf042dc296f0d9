#pragma once

#include <benchmark/benchmark.h>

#include "engine/bake/level.h"

namespace airlane {

// Measures surfaces on one thread, beside Recast and Detour.
void MeasureWalking(const Level& level, benchmark::State& state);

}  // namespace airlane
