#pragma once

#include <gtest/gtest.h>

#include "tests/support/real_levels.h"

namespace airlane {

// For the tests on public levels.
class NeedsData : public testing::Test {
 protected:
  void SetUp() override {
    if (RealLevel::DataDirectory().empty()) {
      GTEST_SKIP() << "AIRLANE_DATA_DIR is not set; see docs/benchmark.md";
    }
  }
};

// The same, with the name of a level as the parameter.
class OnRealLevel : public NeedsData,
                    public testing::WithParamInterface<const char*> {
 protected:
  static RealLevel level() {
    const std::vector<RealLevel> levels = RealLevels();
    return *std::ranges::find(levels, GetParam(), &RealLevel::name);
  }
};

}  // namespace airlane
