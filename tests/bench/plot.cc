#include "tests/bench/plot.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/load/html_page.h"

namespace airlane {
namespace {

using Run = benchmark::BenchmarkReporter::Run;

std::string PeerComparison(const Run& run) {
  std::vector<ChartBar> bars;
  for (const auto& [key, label] :
       {std::pair<std::string, const char*>("boxes", "Airlane"),
        {"leaves", "Airlane, on leaves"},
        {"voxels", "Airlane, on voxels"},
        {"ompl", "OMPL RRTConnect"},
        {"grid", "grid A*"}}) {
    const double micros = run.counters.at(key + "_us");
    const auto length = run.counters.find(key + "_length");
    bars.push_back({label, 1e6 / micros,
                    length == run.counters.end()
                        ? "none solved"
                        : absl::StrFormat("%.0f µs, length %.2f", micros,
                                          length->second.value)});
  }
  return HtmlSection(run.run_name.function_name + ": searches a second",
                     BarChart(bars));
}

}  // namespace

void PlottingReporter::ReportRuns(const std::vector<Run>& runs) {
  ConsoleReporter::ReportRuns(runs);
  runs_.insert(runs_.end(), runs.begin(), runs.end());
}

std::string PlottingReporter::Page() const {
  std::string sections;
  for (const Run& run : runs_) {
    if (run.counters.contains("boxes_us")) sections += PeerComparison(run);
  }
  for (const auto& [key, title] :
       {std::pair("search_us", "A search, in µs"),
        {"search_p99_us", "Its 99th percentile, in µs"},
        {"ray_us", "A ray, in µs"},
        {"move_us", "A move, in µs"},
        {"bake_ms", "A bake, in ms"},
        {"map_MB", "Memory, in MB"},
        {"served_per_s", "Paths served a second"},
        {"flock_time", "A flock's time, over separate searches'"}}) {
    std::vector<ChartBar> bars;
    for (const Run& run : runs_) {
      if (!run.counters.contains("search_us") || !run.counters.contains(key)) {
        continue;
      }
      const double value = run.counters.at(key);
      bars.push_back({run.run_name.function_name, value,
                      absl::StrFormat("%.*f", value < 20 ? 2 : 0, value)});
    }
    if (!bars.empty()) sections += HtmlSection(title, BarChart(bars));
  }
  return HtmlPage("Airlane benchmark", sections);
}

}  // namespace airlane
