// Measures what a level ten times as large costs.
#pragma once

#include <benchmark/benchmark.h>

namespace airlane {

// Bakes two million triangles, and a tenth as many, on all cores.
void MeasureBakeScaling(benchmark::State& state);

// Short queries and moves all over a city of 1,024 towers, and one of 100.
void MeasureLocalWork(benchmark::State& state);

}  // namespace airlane
