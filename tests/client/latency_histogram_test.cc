#include "client/load/latency_histogram.h"

#include <gtest/gtest.h>

namespace airlane {
namespace {

TEST(LatencyHistogram, IsAtMostOnePercentHigh) {
  LatencyHistogram histogram;
  EXPECT_EQ(histogram.Percentile(0.5).count(), 0);
  for (int millis = 1; millis <= 1000; ++millis) {
    histogram.Record(std::chrono::milliseconds(millis), 3);
  }
  for (const double share : {0.001, 0.5, 0.99, 0.999}) {
    EXPECT_GE(histogram.Percentile(share).count(), 1000 * share * (1 - 1e-12));
    EXPECT_LE(histogram.Percentile(share).count(), 1010 * share);
  }
  EXPECT_EQ(histogram.Percentile(1).count(), 1000);
}

}  // namespace
}  // namespace airlane
