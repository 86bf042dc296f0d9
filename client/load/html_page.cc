#include "client/load/html_page.h"

#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace airlane {
namespace {

// The page's script draws each canvas from the JSON in its attribute. Keeping
// the data out of the script means that no text can end the script or join it.
std::string Canvas(size_t height, const nlohmann::json& chart) {
  const std::string json =
      chart.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  return absl::StrCat(R"(<figure style="height: )", height,
                      R"(px"><canvas role="img" data-chart=")",
                      EscapeHtml(json), R"("></canvas></figure>)");
}

}  // namespace

std::string EscapeHtml(absl::string_view text) {
  return absl::StrReplaceAll(text, {{"&", "&amp;"},
                                    {"<", "&lt;"},
                                    {">", "&gt;"},
                                    {"\"", "&quot;"},
                                    {"'", "&#39;"}});
}

std::string LineChart(const std::vector<Series>& lines,
                      absl::string_view x_label, absl::string_view y_label) {
  nlohmann::json chart = {{"xLabel", std::string(x_label)},
                          {"yLabel", std::string(y_label)}};
  for (const Series& line : lines) {
    chart["lines"].push_back({{"label", line.name}, {"data", line.points}});
  }
  return Canvas(280, chart);
}

std::string BarChart(const std::vector<ChartBar>& bars) {
  nlohmann::json chart = nlohmann::json::object();
  for (const ChartBar& bar : bars) {
    chart["labels"].push_back(bar.label);
    chart["values"].push_back(bar.value);
    chart["captions"].push_back(bar.caption);
  }
  return Canvas(24 * bars.size() + 4, chart);
}

std::string HtmlSection(absl::string_view title, absl::string_view body) {
  return absl::StrCat("<section><h2>", title, "</h2>", body, "</section>\n");
}

std::string HtmlPage(absl::string_view title, absl::string_view sections) {
  return absl::StrReplaceAll(
      PageTemplate(), {{"{{title}}", title}, {"{{sections}}", sections}});
}

}  // namespace airlane
