// Walks and footholds on the levels of Recast's own sample.

#include <random>

#include "engine/spatial/surveyor.h"
#include "tests/support/footholds.h"
#include "tests/support/matchers.h"
#include "tests/support/needs_data.h"
#include "tests/support/recast_peer.h"
#include "tests/support/walking.h"

namespace airlane {
namespace {

MapPtr BakeForPeer(const Level& level, const Walker& walker = kPeerWalker) {
  return Bake(level, {.voxel_size = kPeerVoxel, .walkers = {walker}}).value();
}

class BesideRecast : public NeedsData,
                     public testing::WithParamInterface<const char*> {};

TEST_P(BesideRecast, WalksAgreeOnReachAndAreNearlyAsShort) {
  const Level level = RealLevel{GetParam(), true}.Read();
  const RecastPeer peer(level, kPeerWalker, kPeerVoxel);
  const Snapshot snapshot(BakeForPeer(level));
  Walker climber = kPeerWalker;
  climber.max_slope = 60;
  const Snapshot steeper(BakeForPeer(level, climber));
  const Snapshot finer(
      Bake(level, {.voxel_size = kPeerVoxel / 2, .walkers = {kPeerWalker}})
          .value());

  Pathfinder pathfinder;
  int agreed = 0;
  int compared = 0;
  double ratios = 0;
  for (const PathRequest& request : peer.RandomWalks(500, 1)) {
    const Path ours = pathfinder.Find(snapshot, request);
    const auto theirs = peer.Find(request.start, request.goal);
    if ((ours.status == PathStatus::kComplete) != theirs.has_value()) {
      // Recast lets a walker nearer to ground that is too steep. Nothing else
      // may part the two, and finer voxels must not help.
      SCOPED_TRACE(ToString(request.start) + " to " + ToString(request.goal));
      EXPECT_TRUE(theirs.has_value());
      EXPECT_EQ(pathfinder.Find(steeper, request).status,
                PathStatus::kComplete);
      EXPECT_EQ(pathfinder.Find(finer, request).status,
                PathStatus::kUnreachable);
      continue;
    }
    ++agreed;
    if (!theirs) continue;
    ratios += ours.length / LengthOf(*theirs);
    ++compared;
  }
  EXPECT_GE(agreed, 475);
  ASSERT_GT(compared, 100);
  EXPECT_LE(ratios / compared, 1.05);
}

TEST_P(BesideRecast, WalksHaveGroundUnderThemAndRoomAboveThem) {
  const Level level = RealLevel{GetParam(), true}.Read();
  const Snapshot snapshot(BakeForPeer(level));
  const WalkJudge judge(snapshot, kPeerWalker);
  Pathfinder pathfinder;
  for (PathRequest request :
       RecastPeer(level, kPeerWalker, kPeerVoxel).RandomWalks(25, 2)) {
    request.allow_partial = true;
    EXPECT_TRUE(judge.IsWalkable(pathfinder.Find(snapshot, request).points));
  }
}

INSTANTIATE_TEST_SUITE_P(Level, BesideRecast,
                         testing::Values("nav_test", "dungeon"),
                         [](const auto& test) {
                           return std::string(test.param);
                         });

using DungeonSurfaces = NeedsData;

constexpr int kPoints = 10'000;

// A quarter of them are up to 1,000 outside the bounds.
std::vector<Vec3> PointsNearAndFar(const Map& map) {
  std::mt19937 random(1);
  std::vector<Vec3> points(kPoints);
  for (size_t i = 0; i < points.size(); ++i) {
    const Aabb region = map.grid().bounds().Grown(i % 4 == 0 ? 1000 : 0);
    for (int axis = 0; axis < 3; ++axis) {
      points[i][axis] = std::uniform_real_distribution(region.lo[axis],
                                                       region.hi[axis])(random);
    }
  }
  return points;
}

TEST_F(DungeonSurfaces, MergingLeavesAtMostATenthOfTheCells) {
  const MapPtr map = BakeForPeer(RealLevel{"dungeon", true}.Read());
  const Ground::Totals& totals = map->surfaces()->ground(0).totals();
  EXPECT_GT(totals.slabs, 0);
  EXPECT_LE(10 * totals.slabs, totals.cells);
}

TEST_F(DungeonSurfaces, FootholdsEqualBruteForceAndFewAreMeasured) {
  const Snapshot snapshot(BakeForPeer(RealLevel{"dungeon", true}.Read()));
  const BruteFootholds brute(snapshot);
  const Oracle oracle(snapshot.map().level(), Aabb{Vec3(-1e9), Vec3(1e9)});
  const std::vector<Vec3> points = PointsNearAndFar(snapshot.map());
  Pathfinder pathfinder;
  double measured = 0;
  for (size_t i = 0; i < points.size(); ++i) {
    NearestFootholds query{points[i], 2};
    if (i % 3 == 0) query.max_slope = kDefaultSlope;
    const auto answer = Surveyor(snapshot, pathfinder).Answer(query).value();
    ASSERT_TRUE(brute.Matches(query, answer));
    EXPECT_LT(oracle.Clearance(answer.footholds.at(0).point), 1e-6);
    measured += answer.measured;
  }
  // Of the walker's cells, which are fewer than the holds.
  const size_t cells = snapshot.map().surfaces()->ground(0).totals().cells;
  EXPECT_LE(measured / kPoints, 0.01 * static_cast<double>(cells));
}

TEST_F(DungeonSurfaces, TheFirstFootholdIsTheNearestPointOfAnyTriangle) {
  // With bounds all round it, both sides of each triangle have room.
  const Level level = RealLevel{"dungeon", true}.Read();
  const Snapshot snapshot(
      Bake(level, {.voxel_size = kPeerVoxel,
                   .walkers = {kPeerWalker},
                   .bounds = level.Bounds().Grown(8 * kPeerVoxel)})
          .value());
  const Oracle oracle(snapshot.map().level(), Aabb{Vec3(-1e9), Vec3(1e9)});
  Pathfinder pathfinder;
  for (const Vec3& point : PointsNearAndFar(snapshot.map())) {
    const auto answer =
        Surveyor(snapshot, pathfinder).Answer(NearestFootholds{point}).value();
    ASSERT_NEAR(answer.footholds.at(0).distance, oracle.Clearance(point), 1e-6)
        << ToString(point);
  }
}

}  // namespace
}  // namespace airlane
