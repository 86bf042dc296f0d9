#pragma once

#include <benchmark/benchmark.h>

#include "tests/bench/subject.h"
#include "tests/support/jet_course.h"

namespace airlane {

// The jet's success, length and time, beside its exhaustive twin.
void MeasureAircraft(const JetCourse& course, benchmark::State& state);

// Timed paths past a train and through asteroids, and drones that fly them.
void MeasureTimetables(benchmark::State& state);

// Timed paths that meet no body, and cover and vantage beside brute force.
void MeasureTactics(const Trial& trial);

}  // namespace airlane
