// Groups that share a goal, and requests that bring their earlier path.

#include <cmath>

#include "engine/base/limits.h"
#include "engine/search/pathfinder.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Reuse : public testing::Test {
 protected:
  Path Find(const PathRequest& request) {
    return pathfinder_.Find(*world_.snapshot(), request);
  }
  absl::StatusOr<std::vector<Path>> FindGroup(const GroupRequest& group) {
    return pathfinder_.FindGroup(*world_.snapshot(), group);
  }
  PathRequest Again() {
    PathRequest request = kThroughTheDoor;
    request.earlier_path = Find(request).points;
    return request;
  }

  World world_{TwoRooms()};
  Pathfinder pathfinder_;
};

TEST_F(Reuse, AFewSearchesServeAFlock) {
  GroupRequest group{.each = kThroughTheDoor};
  ForEachVoxel({Voxel(4), Voxel(8)}, 1,
               [&](const Voxel& at) { group.starts.emplace_back(at); });
  const std::vector<Path> paths = FindGroup(group).value();
  size_t searches = 0;
  for (size_t i = 0; i < paths.size(); ++i) {
    EXPECT_EQ(paths[i].points.front(), group.starts[i]);
    EXPECT_EQ(paths[i].points.back(), group.each.goal);
    EXPECT_EQ(paths[i].reused, paths[i].expansions == 0);
    EXPECT_NEAR(paths[i].length,
                Find({group.starts[i], group.each.goal}).length, 0.2);
    searches += paths[i].reused ? 0U : 1U;
  }
  EXPECT_LE(searches, paths.size() / 10);
}

TEST_F(Reuse, EachMemberHasItsOwnStatus) {
  ASSERT_THAT(world_.Apply(Door()), IsOk());
  const GroupRequest group{
      {{5, 5, 5}, {NAN, 5, 5}, {31, 5, 5}, {50, 5, 5}, {-9, 5, 5}},
      kThroughTheDoor};
  std::vector<PathStatus> statuses;
  const std::vector<Path> paths = FindGroup(group).value();
  statuses.reserve(paths.size());
  for (const Path& path : paths) statuses.push_back(path.status);
  EXPECT_THAT(statuses,
              ElementsAre(PathStatus::kUnreachable, PathStatus::kInvalid,
                          PathStatus::kStartBlocked, PathStatus::kComplete,
                          PathStatus::kOutOfBounds));
  EXPECT_TRUE(FindGroup({}).value().empty());
}

TEST_F(Reuse, WrongRequestsAreNamed) {
  const auto refusal = [&](const GroupRequest& group) {
    const absl::Status status = FindGroup(group).status();
    EXPECT_TRUE(absl::IsInvalidArgument(status));
    return std::string(status.message());
  };
  EXPECT_THAT(refusal({.each = {.curve = CurveRequest()}}),
              HasSubstr("a group cannot have a curve"));
  EXPECT_THAT(refusal({.each = {.radius = 9}}), HasSubstr("radius 9"));
  EXPECT_THAT(refusal({std::vector(limits::kPathsPerBatch + 1, Vec3(5))}),
              HasSubstr("starts may hold at most 4096"));
  EXPECT_THAT(Find({.earlier_path = {Vec3(5)}}).message,
              HasSubstr("two or more"));
  EXPECT_THAT(Find({.earlier_path = {Vec3(5), Vec3(NAN)}}).message,
              HasSubstr("each point of earlier_path"));
}

TEST(Groups, FailAsOneIfAZoneCannotBeForbidden) {
  Level level;
  level.solids = {BoxBetween({2, 2, 2}, {4, 4, 4})};
  World world(BakeIn(Vec3(4096), level));
  world.Apply(AddZone{"sea", Sphere{1900}, {Vec3(2048)}, {"wet"}}).value();
  const absl::Status status =
      Pathfinder()
          .FindGroup(*world.snapshot(),
                     {{Vec3(8), Vec3(9)},
                      {.goal = Vec3(20), .forbidden_zones = {"wet"}}})
          .status();
  EXPECT_TRUE(absl::IsInvalidArgument(status));
  EXPECT_THAT(std::string(status.message()),
              HasSubstr("zone \"sea\" cannot be forbidden"));
}

TEST_F(Reuse, EachMemberIsStampedAndShaped) {
  ASSERT_THAT(world_.Apply(AddObstacle{"ball", Sphere{1}, {Vec3(20, 20, 5)}}),
              IsOk());
  GroupRequest group{{{5, 5, 5}, {6, 5, 5}}, kThroughTheDoor};
  group.each.report_clearances = true;
  const std::vector<Path> paths = FindGroup(group).value();
  for (const Path& path : paths) {
    EXPECT_EQ(path.revision, world_.snapshot()->revision());
    EXPECT_GT(path.search_time.count(), 0);
    EXPECT_EQ(path.clearances.size() + 1, path.points.size());
  }
}

TEST_F(Reuse, AGroupCanBeInterrupted) {
  const GroupRequest group{{{50, 5, 5}}, kThroughTheDoor};
  EXPECT_TRUE(absl::IsCancelled(
      pathfinder_.FindGroup(*world_.snapshot(), group, [] { return true; })
          .status()));
}

TEST_F(Reuse, AFreePathIsKeptFromWhereTheAgentIs) {
  PathRequest request = Again();
  request.start = glm::mix(request.start, request.earlier_path[1], 0.5);
  const Path path = Find(request);
  EXPECT_TRUE(path.reused);
  EXPECT_EQ(path.expansions, 0);
  EXPECT_NEAR(path.length, Find({request.start, request.goal}).length, 0.1);
}

TEST_F(Reuse, OnlyABlockedStretchIsSearched) {
  const PathRequest request = Again();
  const Vec3 on_the_way = glm::mix(request.start, request.earlier_path[1], 0.5);
  ASSERT_THAT(world_.Apply(AddObstacle{"ball", Sphere{2}, {on_the_way}}),
              IsOk());
  const Path path = Find(request);
  EXPECT_TRUE(path.reused);
  EXPECT_GT(path.expansions, 0);
  EXPECT_LT(path.expansions, Find(kThroughTheDoor).expansions);
  EXPECT_TRUE(Oracle(*world_.snapshot()).IsFlyable(path.points, 0));
}

TEST_F(Reuse, AnEarlierPathIsNotTrusted) {
  PathRequest request = kThroughTheDoor;
  request.earlier_path = {request.start, {32, 5, 5}, request.goal};
  Path path = Find(request);
  EXPECT_FALSE(path.reused);
  EXPECT_EQ(path.points, Find(kThroughTheDoor).points);

  request = Again();
  ASSERT_THAT(world_.Apply(Door()), IsOk());
  path = Find(request);
  EXPECT_EQ(path.status, PathStatus::kUnreachable);
  EXPECT_FALSE(path.reused);
}

TEST_F(Reuse, AnEarlierPathToElsewhereGoesUnused) {
  PathRequest request = Again();
  request.goal = {60, 60, 5};
  EXPECT_TRUE(SameAnswer(Find(request), Find({request.start, request.goal})));
}

// The end circles a pillar in small steps, so the old path would wind round it.
TEST(Repaths, DoNotGrowLongAsEitherEndDrifts) {
  Level level;
  level.solids = {BoxBetween({27, 0, 27}, {37, 64, 37})};
  const Snapshot snapshot(BakeIn(Vec3(64), level));
  Pathfinder pathfinder;
  for (const auto end : {&PathRequest::start, &PathRequest::goal}) {
    PathRequest request{.start = {32, 30, 5}, .goal = {32, 30, 5}};
    int reused = 0;
    for (int step = 0; step < 120; ++step) {
      const double angle = 1 + 0.05 * step;
      request.*end = {32 + 12 * std::cos(angle), 30, 32 + 12 * std::sin(angle)};
      const Path path = pathfinder.Find(snapshot, request);
      const Path fresh =
          pathfinder.Find(snapshot, {request.start, request.goal});
      ASSERT_LE(path.length, 1.2 * fresh.length) << "step " << step;
      reused += path.reused ? 1 : 0;
      request.earlier_path = path.points;
    }
    EXPECT_GT(reused, 0);
  }
}

TEST(Repaths, ToAToleranceOrASnappedGoalReuseTheEarlierPath) {
  const Snapshot snapshot(TwoRooms());
  for (PathRequest request :
       {PathRequest{
            .start = {5, 5, 5}, .goal = {60, 5, 5}, .goal_tolerance = 9},
        PathRequest{.start = {5, 5, 5}, .goal = {60, 0, 5}}}) {
    const Path first = Pathfinder().Find(snapshot, request);
    request.earlier_path = first.points;
    request.start = glm::mix(first.points[0], first.points[1], 0.5);
    const Path path = Pathfinder().Find(snapshot, request);
    EXPECT_TRUE(path.reused);
    EXPECT_EQ(path.expansions, 0);
    EXPECT_LT(glm::distance(path.points.back(), first.points.back()), 0.01);
  }
}

class RandomReuse : public SeededTest {
 protected:
  // It has the status of a search on its own, and is as safe.
  static void ExpectAsGood(const Snapshot& snapshot, const PathRequest& request,
                           const Path& path) {
    PathRequest alone = request;
    alone.earlier_path.clear();
    const Path expected = Pathfinder().Find(snapshot, alone);
    ASSERT_EQ(path.status, expected.status);
    if (path.points.empty()) return;
    EXPECT_EQ(path.points.front(), expected.points.front());
    if (request.goal_tolerance == 0 || path.status == PathStatus::kPartial) {
      EXPECT_EQ(path.points.back(), expected.points.back());
    } else if (!path.goal_snapped) {
      EXPECT_LE(glm::distance(path.points.back(), request.goal),
                request.goal_tolerance + 1e-9);
    }
    EXPECT_TRUE(
        Oracle(snapshot).IsFlyable(path.points, request.radius.value_or(0)));
  }
};

TEST_P(RandomReuse, GroupsKeepThePromises) {
  const std::unique_ptr<World> world = RandomWorld();
  const SnapshotPtr snapshot = world->snapshot();
  const Aabb& bounds = snapshot->map().grid().bounds();
  Pathfinder pathfinder;
  for (int round = 0; round < 3; ++round) {
    GroupRequest group{.each = RandomRequest(snapshot->map())};
    group.each.max_expansions = 0;
    const double spread = round == 0 ? 0.4 : 1;
    while (group.starts.size() < 60) {
      group.starts.push_back(
          glm::mix(group.each.start, PointIn(bounds), Uniform(0, spread)));
    }
    const std::vector<Path> paths =
        pathfinder.FindGroup(*snapshot, group).value();
    const std::vector<Path> again =
        Pathfinder().FindGroup(*snapshot, group).value();
    for (size_t i = 0; i < paths.size(); ++i) {
      group.each.start = group.starts[i];
      ExpectAsGood(*snapshot, group.each, paths[i]);
      EXPECT_TRUE(SameAnswer(paths[i], again[i]));
    }
  }
}

TEST_P(RandomReuse, RepathsKeepThePromises) {
  const std::unique_ptr<World> world = RandomWorld();
  const Map& map = world->snapshot()->map();
  const Aabb& bounds = map.grid().bounds();
  Pathfinder pathfinder;
  for (int round = 0; round < 20; ++round) {
    PathRequest request = RandomRequest(map);
    request.max_expansions = 0;
    request.earlier_path = pathfinder.Find(*world->snapshot(), request).points;
    if (request.earlier_path.empty() || Chance(0.2)) {
      request.earlier_path = {request.start, PointIn(bounds.Grown(5)),
                              request.goal};
    }
    const Vec3 ahead = glm::mix(request.earlier_path[0],
                                request.earlier_path[1], Uniform(0, 1));
    const std::vector<Edit> edits = {
        AddObstacle{"new", Sphere{map.grid().voxel_size()}, {ahead}}};
    ASSERT_THAT(world->Apply(edits), IsOk());
    request.goal = glm::mix(request.goal, PointIn(bounds), Uniform(0, 0.05));
    ExpectAsGood(*world->snapshot(), request,
                 pathfinder.Find(*world->snapshot(), request));
  }
}

AIRLANE_RUN_WITH_SEEDS(RandomReuse, 12);

}  // namespace
}  // namespace airlane
