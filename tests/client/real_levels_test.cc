#include "tests/support/real_levels.h"

#include "engine/search/pathfinder.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"

namespace airlane {

void PrintTo(const RealLevel& level, std::ostream* out) { *out << level.name; }

namespace {

class RealLevelPaths : public testing::TestWithParam<RealLevel> {};

TEST_P(RealLevelPaths, AreFoundFlyableAndShort) {
  if (RealLevel::DataDirectory().empty()) {
    GTEST_SKIP() << "AIRLANE_DATA_DIR is not set; see docs/benchmark.md";
  }
  const RealLevel& level = GetParam();
  const Snapshot snapshot(Bake(level.Read(), level.options()).value());
  const Oracle oracle(snapshot);
  Pathfinder pathfinder;
  double ratios = 0;
  int complete = 0;
  for (const Query& query : level.Queries()) {
    SCOPED_TRACE(query.row);
    const Path path = pathfinder.Find(snapshot, {query.start, query.goal});
    ASSERT_EQ(path.status, query.reference_length < 0 ? PathStatus::kUnreachable
                                                      : PathStatus::kComplete);
    if (query.reference_length <= 0) continue;
    ratios += path.length / query.reference_length;
    // The oracle tries every solid cell, so it gets a sample of those levels.
    if (++complete % 20 == 0 || level.is_mesh) {
      ASSERT_TRUE(oracle.IsFlyable(path.points, level.radius));
    }
  }
  EXPECT_LE(ratios / complete, level.is_mesh ? 0.94 : 0.93);
}

INSTANTIATE_TEST_SUITE_P(Data, RealLevelPaths, testing::ValuesIn(RealLevels()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace airlane
