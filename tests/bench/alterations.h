#pragma once

#include <benchmark/benchmark.h>

#include "tests/bench/subject.h"

namespace airlane {

// The times of a hole, of a prefab, of a ship's move and of a search into the
// ship.
void MeasureAlterations(const Trial& trial);

// Bakes a world 16 km square in tiles, and has 500 agents cross it on a real
// server. It must run first, since it reports the process's peak memory.
void MeasureStreaming(benchmark::State& state);

}  // namespace airlane
