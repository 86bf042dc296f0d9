#include "client/load/html_report.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/load/html_page.h"
#include "client/load/ramp.h"

namespace airlane {
namespace {

std::string Table(const Facts& facts) {
  std::string rows;
  for (const auto& [label, text] : facts) {
    absl::StrAppend(&rows, "<tr><th>", EscapeHtml(label), "<td>",
                    EscapeHtml(text));
  }
  return absl::StrCat("<table>", rows, "</table>");
}

Facts Outcome(const LoadReport& report) {
  Facts facts = {
      {"paths", absl::StrFormat("%d sent, %d completed, %d failed", report.sent,
                                report.completed, report.failed)},
      {"throughput",
       absl::StrFormat("%.0f paths a second for %.1f s",
                       report.paths_per_second(), report.seconds)},
      {"obstacle moves", absl::StrFormat("%d made, %d failed", report.moves,
                                         report.failed_moves)}};
  if (const auto& swarm = report.swarm) {
    facts.insert(
        facts.end(),
        {{"swarm", absl::StrFormat("%d agents, %d worlds", swarm->agents,
                                   swarm->worlds)},
         {"ticks",
          absl::StrFormat("%d played, %d late; %d disconnects", swarm->ticks,
                          swarm->late_ticks, swarm->disconnects)},
         {"agents",
          absl::StrFormat(
              "%d arrivals, %d paths blocked, %d searches of their own",
              swarm->arrivals, swarm->blocked, swarm->repaths)},
         {"verified paths", absl::StrFormat("%d checked, %d unsafe",
                                            swarm->verified, swarm->unsafe)}});
  }
  for (const auto& [code, message] : report.first_messages) {
    facts.emplace_back(absl::StatusCodeToString(code), message);
  }
  if (!report.ramp.empty()) {
    facts.emplace_back(
        "highest rate held",
        absl::StrFormat("%.0f paths a second", HighestRateHeld(report.ramp)));
  }
  return facts;
}

std::string OverTime(const Timeline& timeline) {
  std::vector<Series> latency = {{"p50"}, {"p99"}, {"max"}};
  std::vector<Series> rates = {{"completed"}, {"failed"}};
  const double width = timeline.width().count();
  double time = width / 2;
  for (const Timeline::Interval& interval : timeline.intervals()) {
    const auto add = [&](Series& line, double y) {
      line.points.emplace_back(time, y);
    };
    if (interval.latency.count() > 0) {
      add(latency[0], interval.latency.Percentile(0.5).count());
      add(latency[1], interval.latency.Percentile(0.99).count());
      add(latency[2], interval.latency.Percentile(1).count());
    }
    // The last interval is only partly filled.
    if (&interval != &timeline.intervals().back()) {
      add(rates[0], static_cast<double>(interval.completed) / width);
      add(rates[1], static_cast<double>(interval.failed) / width);
    }
    time += width;
  }
  return HtmlSection("Latency over time", LineChart(latency, "seconds", "ms")) +
         HtmlSection("Throughput over time",
                     LineChart(rates, "seconds", "paths a second"));
}

std::vector<ChartBar> Percentiles(const LatencyHistogram& latency) {
  std::vector<ChartBar> bars;
  for (const double percent : {50.0, 75.0, 90.0, 95.0, 99.0, 99.9, 100.0}) {
    const double millis = latency.Percentile(percent / 100).count();
    bars.push_back({percent < 100 ? absl::StrCat("p", percent) : "max", millis,
                    absl::StrFormat("%.2f ms", millis)});
  }
  return bars;
}

ChartBar CountBar(absl::string_view label, uint64_t count) {
  return {std::string(label), static_cast<double>(count), absl::StrCat(count)};
}

std::vector<ChartBar> Statuses(const LoadReport& report) {
  std::vector<ChartBar> bars;
  bars.reserve(kPathStatusCount);
  for (size_t i = 0; i < kPathStatusCount; ++i) {
    bars.push_back(
        CountBar(ToString(static_cast<PathStatus>(i)), report.statuses[i]));
  }
  for (const auto& [code, count] : report.errors) {
    bars.push_back(CountBar(absl::StatusCodeToString(code), count));
  }
  return bars;
}

std::vector<ChartBar> Expansions(const LoadReport& report) {
  std::vector<ChartBar> bars;
  for (size_t bits = 0; bits < report.searches_by_size.size(); ++bits) {
    const uint64_t most = (uint64_t{1} << bits) - 1;
    bars.push_back(CountBar(bits < 2 ? absl::StrCat(most)
                                     : absl::StrCat(most / 2 + 1, " to ", most),
                            report.searches_by_size[bits]));
  }
  while (bars.size() > 1 && bars.back().value == 0) bars.pop_back();
  return bars;
}

std::vector<ChartBar> RampBars(std::vector<RampStep> steps) {
  std::ranges::sort(steps, {}, &RampStep::rate);
  std::vector<ChartBar> bars;
  bars.reserve(steps.size());
  for (const RampStep& step : steps) {
    bars.push_back({absl::StrFormat("%.0f paths a second", step.rate),
                    step.p99_ms,
                    absl::StrFormat("%.1f ms, %s", step.p99_ms,
                                    step.held ? "held" : "broke")});
  }
  return bars;
}

}  // namespace

std::string HtmlReport(const LoadReport& report, const Facts& setup) {
  return HtmlPage(
      "Airlane load test",
      absl::StrCat(
          HtmlSection("Outcome", Table(Outcome(report))),
          HtmlSection("Set-up", Table(setup)), OverTime(report.timeline),
          HtmlSection("Latency percentiles",
                      BarChart(Percentiles(report.latency))),
          HtmlSection("Statuses", BarChart(Statuses(report))),
          HtmlSection("Searches, by their expansions",
                      BarChart(Expansions(report))),
          report.ramp.empty() ? ""
                              : HtmlSection("Ramp: p99 at each rate",
                                            BarChart(RampBars(report.ramp)))));
}

}  // namespace airlane
