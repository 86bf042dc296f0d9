#include "engine/flight/path_tracker.h"
#include "engine/flight/route_check.h"
#include "engine/search/pathfinder.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

class RandomLinks : public SeededTest {};

// The twin searches between every two ends, and then runs Floyd and Warshall's
// algorithm.
TEST_P(RandomLinks, TheRouteIsAsCheapAsASlowTwins) {
  const std::unique_ptr<World> world = RandomWorld();
  const Aabb bounds = world->snapshot()->map().grid().bounds();
  const double radius = world->snapshot()->map().layers()[0].radius();
  std::vector<Vec3> ends(20);
  for (Vec3& end : ends) end = PointIn(bounds);
  std::vector<std::vector<double>> costs(ends.size(),
                                         std::vector(ends.size(), kInfinity));
  Pathfinder pathfinder;
  for (size_t a = 0; a < ends.size(); ++a) {
    for (size_t b = 0; b < ends.size(); ++b) {
      const Path path = pathfinder.Find(
          *world->snapshot(),
          {.start = ends[a], .goal = ends[b], .snap_distance = 0});
      if (path.status == PathStatus::kComplete) costs[a][b] = path.cost;
    }
  }
  // Here, a step is a plain search and then perhaps a link. The first six
  // points have no link.
  std::vector<std::vector<double>> hops(ends.size(),
                                        std::vector(ends.size(), kInfinity));
  for (size_t a = 6; a < ends.size(); a += 2) {
    const AddLink link{std::to_string(a),
                       ends[a],
                       ends[a + 1],
                       Uniform(0, 1.2) * glm::distance(ends[a], ends[a + 1]),
                       Chance(0.5),
                       Chance(0.15) ? Tags{"no"} : Tags{"yes"},
                       Chance(0.85)};
    ASSERT_THAT(world->Apply(link), IsOk());
    if (!link.enabled || link.tags[0] == "no") continue;
    for (size_t from = 0; from < ends.size(); ++from) {
      hops[from][a + 1] = costs[from][a] + link.cost.value();
      if (link.two_way) hops[from][a] = costs[from][a + 1] + link.cost.value();
    }
  }
  for (size_t via = 0; via < ends.size(); ++via) {
    for (std::vector<double>& row : hops) {
      for (size_t to = 0; to < ends.size(); ++to) {
        row[to] = std::min(row[to], row[via] + hops[via][to]);
      }
    }
  }
  const Oracle oracle(*world->snapshot());
  for (size_t a = 0; a < 6; ++a) {
    for (size_t b = 0; b < 6; ++b) {
      double least = costs[a][b];
      for (size_t exit = 6; exit < ends.size(); ++exit) {
        least = std::min(least, hops[a][exit] + costs[exit][b]);
      }
      const Path path =
          pathfinder.Find(*world->snapshot(), {.start = ends[a],
                                               .goal = ends[b],
                                               .snap_distance = 0,
                                               .links = true,
                                               .forbidden_links = {"no"}});
      ASSERT_EQ(path.status == PathStatus::kComplete, least < kInfinity);
      if (path.points.empty()) continue;
      EXPECT_NEAR(path.cost, least, 1e-6 * least);
      for (size_t i = 0; i + 1 < path.points.size(); ++i) {
        EXPECT_TRUE(
            std::ranges::count(path.links, i, &PathLink::index) == 1 ||
            oracle.IsFlyable(std::span(path.points).subspan(i, 2), radius));
      }
    }
  }
}

AIRLANE_RUN_WITH_SEEDS(RandomLinks, 12);

class Links : public testing::Test {
 protected:
  Links() {
    world_.Apply(Door()).value();
    world_.Apply(portal_).value();
    request_.links = true;
  }

  const AddLink portal_{"portal", {10, 5, 5}, {50, 5, 5}, 1};
  World world_{TwoRooms()};
  PathRequest request_ = kThroughTheDoor;
};

TEST_F(Links, APathMarksItsLinkAndMustAskForIt) {
  EXPECT_EQ(Find(world_, kThroughTheDoor).status, PathStatus::kUnreachable);
  const Path path = Find(world_, request_);
  EXPECT_THAT(path.links, testing::ElementsAre(PathLink{"portal", 1}));
  EXPECT_EQ(std::pair(path.length, path.cost), std::pair(15.0, 16.0));
  std::swap(request_.start, request_.goal);
  EXPECT_EQ(Find(world_, request_).status, PathStatus::kUnreachable);
  EXPECT_THAT(Pathfinder().FindGroup(*world_.snapshot(), {{Vec3(5)}, request_}),
              IsInvalid("a group cannot have links"));
}

TEST_F(Links, ViaPointsAndCurvesRunThroughThem) {
  request_.via = {{5, 20, 5}, {55, 20, 5}};
  request_.curve.emplace();
  const Path path = Find(world_, request_);
  ASSERT_EQ(path.links.size(), 1);
  EXPECT_EQ(path.points[path.links[0].index + 1], portal_.to);
  EXPECT_EQ(path.points[path.via_indices.at(1)], request_.via[1]);
  EXPECT_EQ(path.clearances.size(), path.points.size() - 1);
  EXPECT_EQ(path.curve.value().times.size(), path.points.size());
  EXPECT_TRUE(std::ranges::is_sorted(path.curve.value().times));
}

TEST_F(Links, OneThatEndsInAWallIsNotTaken) {
  ASSERT_THAT(world_.Apply(AddObstacle{"rock", Sphere{4}, {portal_.to}}),
              IsOk());
  EXPECT_EQ(Find(world_, request_).status, PathStatus::kUnreachable);
  EXPECT_THAT(world_.Apply(AddLink{"far", Vec3(5), Vec3(99)}),
              IsInvalid("outside the map's bounds"));
  EXPECT_THAT(world_.Apply(AddLink{"odd", Vec3(5), Vec3(9), -1}),
              IsInvalid("cost"));
}

TEST_F(Links, ATrackedPathIsBlockedByItsLinkAloneOnThatSegment) {
  const Path path = Find(world_, request_);
  const Route route{.points = path.points, .links = path.links};
  EXPECT_EQ(CheckRoute(*world_.snapshot(), route).value(), std::nullopt);
  PathTracker tracker(world_.snapshot());
  tracker.Track(1, route, *world_.snapshot());
  tracker.Track(2, route, *world_.snapshot());
  tracker.Report(2, {55, 5, 5});
  ASSERT_THAT(world_.Apply(AddObstacle{"rock", Sphere{4}, {{20, 5, 5}}}),
              IsOk());
  EXPECT_THAT(tracker.Advance(world_.snapshot()), testing::IsEmpty());
  ASSERT_THAT(world_.Apply(SwitchLink{"portal", false}), IsOk());
  EXPECT_THAT(tracker.Advance(world_.snapshot()),
              testing::ElementsAre(testing::Pair(1, Blockage{1, ""})));
}

}  // namespace
}  // namespace airlane
