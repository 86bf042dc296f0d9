// The benchmark's page of charts, for --plot.
#pragma once

#include <benchmark/benchmark.h>

#include <string>
#include <vector>

namespace airlane {

// Prints each run, and keeps it for a page of plots.
class PlottingReporter : public benchmark::ConsoleReporter {
 public:
  PlottingReporter() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override;

  std::string Page() const;

 private:
  std::vector<Run> runs_;
};

}  // namespace airlane
