// Builds a web page of tables and charts, for the load report and the
// benchmark. The page is one file: Chart.js is embedded in it, and it makes no
// network requests.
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
  std::vector<std::pair<double, double>> points{};  // (x, y), not negative.
};

struct ChartBar {
  std::string label;
  double value = 0;
  std::string caption;  // Shown to the right of the bar.
};

// These return HTML for a section's body. Names, labels and captions may be any
// text, even invalid UTF-8.
std::string LineChart(const std::vector<Series>& lines,
                      absl::string_view x_label, absl::string_view y_label);
std::string BarChart(const std::vector<ChartBar>& bars);

// Every argument of these is HTML, so escape any text that comes from a user.
std::string HtmlSection(absl::string_view title, absl::string_view body);
std::string HtmlPage(absl::string_view title, absl::string_view sections);

// The HTML that HtmlPage() fills in. See page_template.cc.in.
absl::string_view PageTemplate();

}  // namespace airlane
