#include "client/load/ramp.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/base/status_macros.h"

namespace airlane {
namespace {

constexpr size_t kMostSteps = 16;
constexpr double kPrecision = 1.1;

bool Holds(const LoadReport& report, LatencyHistogram::Millis p99) {
  const uint64_t superseded =
      report.statuses[static_cast<size_t>(PathStatus::kSuperseded)];
  return report.completed > 0 && report.failed + report.failed_moves == 0 &&
         superseded <= report.completed / 100 &&
         report.latency.Percentile(0.99) <= p99;
}

}  // namespace

absl::StatusOr<LoadReport> Ramp(
    double first_rate, LatencyHistogram::Millis p99,
    absl::FunctionRef<absl::StatusOr<LoadReport>(double rate)> test,
    Interrupt interrupt) {
  LoadReport best;
  std::vector<RampStep> steps;
  double held = 0;
  double broke = kInfinity;
  for (double rate = first_rate; steps.size() < kMostSteps &&
                                 rate >= std::min(1.0, first_rate) &&
                                 broke > held * kPrecision;) {
    AIRLANE_ASSIGN_OR_RETURN(LoadReport report, test(rate));
    // An interrupted step does not count as held. A step with unsafe paths or a
    // failed clean-up ends the ramp, and its report is the one returned.
    const bool wrong =
        !report.cleanup.ok() || (report.swarm && report.swarm->unsafe > 0);
    const bool holds = !wrong && !interrupt() && Holds(report, p99);
    steps.push_back({rate, report.latency.Percentile(0.99).count(), holds});
    (holds ? held : broke) = rate;
    if (holds || held == 0 || wrong) best = std::move(report);
    if (wrong || interrupt()) break;
    rate = held == 0 ? rate / 2 : std::min(2 * held, std::sqrt(held * broke));
  }
  best.ramp = std::move(steps);
  return best;
}

double HighestRateHeld(const std::vector<RampStep>& steps) {
  double highest = 0;
  for (const RampStep& step : steps) {
    if (step.held) highest = std::max(highest, step.rate);
  }
  return highest;
}

}  // namespace airlane
