// The search for the highest load that a server sustains.
#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "client/load/load_report.h"
#include "engine/base/interrupt.h"

namespace airlane {

// Finds, to within 10%, the highest rate of paths that holds. It runs `test` at
// `first_rate`, doubles or halves the rate until the outcome changes, and then
// bisects, in at most 16 steps.
//
// A rate holds if its 99th percentile latency is at most `p99`, nothing fails,
// and at most one path in a hundred is superseded.
absl::StatusOr<LoadReport> Ramp(
    double first_rate, LatencyHistogram::Millis p99,
    absl::FunctionRef<absl::StatusOr<LoadReport>(double rate)> test,
    Interrupt interrupt);

// Zero if none held.
double HighestRateHeld(const std::vector<RampStep>& steps);

}  // namespace airlane
