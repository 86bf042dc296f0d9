// Measures the requests and the updates that are most apt to be slow.
#pragma once

#include "tests/bench/subject.h"

namespace airlane {

void MeasureLargeMover(const Trial& trial);
void MeasureIdleObstacles(const Trial& trial);
void MeasurePrivateViews(const Trial& trial);
void MeasureSealAfterMoves(const Trial& trial);
void MeasureCostlyZones(const Trial& trial);
void MeasureBandSealedGoals(benchmark::State& state);

}  // namespace airlane
