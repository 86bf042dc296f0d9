#include "client/load/load_report.h"

#include "client/load/html_page.h"
#include "client/load/html_report.h"
#include "client/load/ramp.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

using Millis = LatencyHistogram::Millis;
using testing::HasSubstr;
using testing::Not;

const Path kFoundPath{.status = PathStatus::kComplete, .expansions = 40};

TEST(Timeline, KeepsEveryAnswerInBoundedRoom) {
  LoadReport report;
  for (int second = 0; second < 100'000; ++second) {
    report.RecordPath(Seconds(second), Millis(second == 99'999 ? 500 : 1),
                      kFoundPath);
  }
  const auto& intervals = report.timeline.intervals();
  uint64_t completed = 0;
  for (const Timeline::Interval& interval : intervals) {
    completed += interval.completed;
  }
  EXPECT_EQ(completed, 100'000);
  EXPECT_LE(intervals.size(), 200);
  EXPECT_EQ(intervals.front().latency.Percentile(1), Millis(1));
  EXPECT_EQ(intervals.back().latency.Percentile(1), Millis(500));
}

TEST(Ramp, FindsTheRateAtWhichLatencyOrRefusalsBegin) {
  for (const double knee : {130.0, 7000.0}) {
    for (const bool refuses : {false, true}) {
      const auto test = [&](double rate) -> absl::StatusOr<LoadReport> {
        LoadReport report{.seconds = rate};
        report.RecordPath({}, Millis(rate > knee && !refuses ? 50 : 5),
                          kFoundPath);
        if (rate > knee && refuses) {
          report.RecordFailure({}, {}, absl::ResourceExhaustedError(""), 1);
        }
        return report;
      };
      const LoadReport best =
          Ramp(1000, Millis(10), test, NeverInterrupt).value();
      EXPECT_THAT(HighestRateHeld(best.ramp),
                  testing::AllOf(testing::Le(knee), testing::Ge(knee / 1.1)));
      EXPECT_EQ(best.seconds, HighestRateHeld(best.ramp));
    }
  }
}

TEST(HtmlReport, KeepsNamesAsTextAndLoadsNothing) {
  LoadReport report{.seconds = 1};
  report.RecordPath(Seconds(0.6), Millis(3), kFoundPath);
  const std::string page = HtmlReport(
      report, {{"queries", "<script>alert('&')</script>"}, {"a", "{{title}}"}});
  EXPECT_THAT(page, HasSubstr("&lt;script&gt;alert(&#39;&amp;&#39;)"));
  EXPECT_THAT(page, HasSubstr("<td>{{title}}"));
  EXPECT_THAT(page, HasSubstr("32 to 63"));
  EXPECT_THAT(page, HasSubstr(R"(content="default-src 'none'; )"
                              R"(style-src 'unsafe-inline'; )"
                              R"(script-src 'unsafe-inline'")"));
  for (const char* unwanted : {"<script>alert", " src=", " href=", "url("}) {
    EXPECT_THAT(page, Not(HasSubstr(unwanted)));
  }
}

TEST(HtmlReport, EmbedsChartJsWithItsLicence) {
  const std::string page = HtmlPage("", "");
  EXPECT_THAT(page, HasSubstr("Chart.js Contributors"));
  EXPECT_THAT(page, HasSubstr("Released under the MIT License"));
}

TEST(HtmlReport, HasOnlyRealNumbersWhenNothingWasAnswered) {
  const std::string page = HtmlReport(LoadReport{.seconds = 1}, {});
  const std::string sections = page.substr(0, page.find("</main>"));
  EXPECT_THAT(sections, HasSubstr("<canvas"));
  EXPECT_THAT(sections, Not(HasSubstr("nan")));
  EXPECT_THAT(sections, Not(HasSubstr("null")));  // How JSON writes a NaN.
}

TEST(HtmlReport, KeepsChartLabelsAsText) {
  const std::string label = "\"></script>\xff";
  for (const std::string& chart :
       {BarChart({{label, 1, label}}), LineChart({{label}}, label, label)}) {
    EXPECT_THAT(chart, HasSubstr("\\&quot;&gt;&lt;/script&gt;\uFFFD"));
    EXPECT_THAT(chart, Not(HasSubstr("</script>")));
    EXPECT_THAT(chart, Not(HasSubstr("\xff")));
  }
}

}  // namespace
}  // namespace airlane
