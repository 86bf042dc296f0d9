// Measures casts, curves, margins and avoidance.
#pragma once

#include <benchmark/benchmark.h>

#include <span>

#include "client/import/query_file.h"
#include "engine/search/path.h"
#include "engine/world/snapshot.h"

namespace airlane {

// `paths` are the plain answers to the queries.
void MeasureFlight(const Snapshot& snapshot, std::span<const Query> queries,
                   std::span<const Path> paths, benchmark::State& state);

// Two thousand agents swap places across a sphere.
void MeasureSwap(benchmark::State& state);

}  // namespace airlane
