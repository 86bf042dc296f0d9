#include "client/load/svg_chart.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"

namespace airlane {
namespace {

constexpr double kWidth = 560;

// Of a line chart's plot.
constexpr double kLeft = 60;
constexpr double kRight = kWidth - 20;
constexpr double kTop = 30;
constexpr double kBottom = 230;

// Told apart also by the colour-blind.
constexpr const char* kColours[] = {"#0072b2", "#e69f00", "#cc79a7"};

// Runs from zero to a round number, in at most six round steps.
struct Axis {
  explicit Axis(double most) {
    const double least_step = (most > 0 ? most : 1) / 6;
    const double decade = std::pow(10, std::floor(std::log10(least_step)));
    for (const double factor : {10, 5, 2, 1}) {
      if (factor * decade >= least_step) step = factor * decade;
    }
    steps = std::max(1, static_cast<int>(std::ceil(most / step)));
  }

  double Place(double value, double from, double to) const {
    return from + (to - from) * value / (step * steps);
  }

  double step = 1;
  int steps = 1;
};

std::string Text(double x, double y, absl::string_view anchor,
                 absl::string_view text,
                 absl::string_view colour = "currentColor") {
  return absl::StrFormat(
      R"(<text x="%.1f" y="%.1f" text-anchor="%s" fill="%s">%s</text>)", x, y,
      anchor, colour, EscapeHtml(text));
}

std::string Svg(double height, absl::string_view body) {
  return absl::StrFormat(
      R"(<svg viewBox="0 0 %g %g" role="img" font-size="12">%s</svg>)", kWidth,
      height, body);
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
  double most_x = 0;
  double most_y = 0;
  for (const Series& line : lines) {
    for (const auto& [x, y] : line.points) {
      most_x = std::max(most_x, x);
      most_y = std::max(most_y, y);
    }
  }
  const Axis across(most_x);
  const Axis up(most_y);

  std::string body =
      Text(0, 14, "start", y_label) +
      Text((kLeft + kRight) / 2, kBottom + 36, "middle", x_label);
  for (int i = 0; i <= up.steps; ++i) {
    const double y = up.Place(i * up.step, kBottom, kTop);
    absl::StrAppendFormat(
        &body, R"(<path d="M%g %.1fH%g" stroke="#8884"/>%s)", kLeft, y, kRight,
        Text(kLeft - 6, y + 4, "end", absl::StrFormat("%g", i * up.step)));
  }
  for (int i = 0; i <= across.steps; ++i) {
    body += Text(across.Place(i * across.step, kLeft, kRight), kBottom + 18,
                 "middle", absl::StrFormat("%g", i * across.step));
  }
  for (size_t i = 0; i < lines.size(); ++i) {
    const char* colour = kColours[i % std::size(kColours)];
    std::string path;
    for (const auto& [x, y] : lines[i].points) {
      // The first point comes twice, so that a lone one shows as a dot.
      const std::string point =
          absl::StrFormat("%.1f,%.1f ", across.Place(x, kLeft, kRight),
                          up.Place(y, kBottom, kTop));
      path += path.empty() ? point + point : point;
    }
    absl::StrAppendFormat(
        &body,
        R"(<polyline points="%s" fill="none" stroke="%s" stroke-width="2" stroke-linecap="round" stroke-linejoin="round"/>%s)",
        path, colour,
        Text(kRight - 80 * static_cast<double>(lines.size() - 1 - i), 14, "end",
             lines[i].name, colour));
  }
  return Svg(kBottom + 44, body);
}

std::string BarChart(const std::vector<ChartBar>& bars) {
  constexpr double kRow = 24;
  constexpr double kLabels = 170;
  constexpr double kLongest = 260;
  double most = 0;
  for (const ChartBar& bar : bars) most = std::max(most, bar.value);

  std::string body;
  double y = 0;
  for (const ChartBar& bar : bars) {
    const double length =
        bar.value > 0 ? std::max(1.0, kLongest * bar.value / most) : 0;
    absl::StrAppendFormat(
        &body,
        R"(%s<rect x="%g" y="%g" width="%.1f" height="16" fill="%s"/>%s)",
        Text(kLabels - 8, y + 16, "end", bar.label), kLabels, y + 4, length,
        kColours[0], Text(kLabels + length + 6, y + 16, "start", bar.caption));
    y += kRow;
  }
  return Svg(y + 4, body);
}

}  // namespace airlane
