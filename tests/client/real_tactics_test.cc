// Cover and vantage on real levels, against casts, paths and brute force.

#include "engine/bake/bake.h"
#include "tests/support/needs_data.h"
#include "tests/support/tactics.h"

namespace airlane {
namespace {

using RealTactics = OnRealLevel;

TEST_P(RealTactics, FindAPlaceWhereBruteForceDoes) {
  const Snapshot world(Bake(level().Read(), level().options()).value());
  TacticsJudge judge(world, world.map().layers().front().radius());
  std::array<int, 2> found{};
  std::array<int, 2> missed{};
  const auto check = [&](size_t kind, const auto& query) {
    const Places places = judge.Ask(query);
    EXPECT_TRUE(judge.Approves(query, places));
    found.at(kind) += places.points.empty() ? 0 : 1;
    missed.at(kind) +=
        places.points.empty() && judge.ExistsByBruteForce(query) ? 1 : 0;
  };
  for (int i = 0; const Query& query : level().Queries(/*every=*/5)) {
    const Path trip = Pathfinder().Find(world, {query.start, query.goal});
    if (trip.points.empty()) continue;
    check(0, CoverOn(trip, 4 + 4 * (i % 4)));
    check(1, VantageOn(trip, 3 + 4 * (i++ % 4)));
  }
  for (size_t kind = 0; kind < 2; ++kind) {
    EXPECT_GT(found.at(kind), 10);
    EXPECT_LE(missed.at(kind), 0.05 * (found.at(kind) + missed.at(kind)));
  }
}

INSTANTIATE_TEST_SUITE_P(Level, RealTactics, testing::Values("dungeon", "zdm2"),
                         [](const auto& level) { return level.param; });

}  // namespace
}  // namespace airlane
