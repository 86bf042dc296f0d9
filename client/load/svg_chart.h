// Plots for the load report, as inline SVG. All text is escaped.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"

namespace airlane {

// Makes text safe in HTML, also within a quoted attribute.
std::string EscapeHtml(absl::string_view text);

struct Series {
  std::string name;
  std::vector<std::pair<double, double>> points{};  // Not negative.
};

std::string LineChart(const std::vector<Series>& lines,
                      absl::string_view x_label, absl::string_view y_label);

struct ChartBar {
  std::string label;
  double value = 0;
  std::string caption;
};

std::string BarChart(const std::vector<ChartBar>& bars);

}  // namespace airlane
