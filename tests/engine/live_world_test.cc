// Seeded attempts to break batches, thresholds, ignoring and tracked paths. A
// plain map of obstacles stands beside the world as the truth.

#include <map>
#include <set>

#include "engine/flight/path_tracker.h"
#include "engine/flight/route_check.h"
#include "engine/search/pathfinder.h"
#include "engine/world/world.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

class Changing : public SeededTest {
 protected:
  Tags RandomTags() {
    Tags tags;
    for (const char* tag : {"red", "blue"}) {
      if (Chance(0.25)) tags.emplace_back(tag);
    }
    return tags;
  }

  Ignore RandomIgnore() {
    if (Chance(0.3)) return {};
    return {{std::to_string(UniformInt(0, 9))}, RandomTags()};
  }

  Edit RandomEdit() {
    AddObstacle fresh =
        RandomObstacle(std::to_string(UniformInt(0, 7)), map_->grid().bounds());
    const auto found = truth_.find(fresh.name);
    if (found == truth_.end() || Chance(0.1)) {
      fresh.tags = RandomTags();
      fresh.movement_threshold = Chance(0.5) ? 0 : Uniform(0, 2) * voxel_;
      return truth_[fresh.name] = fresh;
    }
    AddObstacle& old = found->second;
    if (Chance(0.15)) {
      truth_.erase(found);
      return RemoveObstacle{fresh.name};
    }
    if (Chance(0.25)) {
      old.enabled = Chance(0.6);
      old.tags = RandomTags();
      old.movement_threshold = Uniform(0, 2) * voxel_;
      return ChangeObstacle{
          old.name, old.enabled, old.tags, {}, old.movement_threshold};
    }
    old.pose.position +=
        PointIn({Vec3(-1), Vec3(1)}) * voxel_ * Uniform(0, 1.5);
    old.pose.rotation.y += Chance(0.5) ? Uniform(-0.03, 0.03) : 0;
    return MoveObstacle{old.name, old.pose.position, old.pose.rotation};
  }

  std::vector<Edit> RandomBatch(int most) {
    std::vector<Edit> batch(static_cast<size_t>(UniformInt(1, most)));
    for (Edit& edit : batch) edit = RandomEdit();
    return batch;
  }

  void Churn() {
    for (int i = 0; i < 12; ++i) {
      ASSERT_THAT(world_.Apply(RandomBatch(8)), IsOk());
    }
  }

  static bool Counts(const AddObstacle& obstacle, const Ignore& ignore) {
    bool counts = obstacle.enabled;
    for (const std::string& name : ignore.names) {
      counts = counts && name != obstacle.name;
    }
    for (const std::string& tag : ignore.tags) {
      counts = counts &&
               std::count(obstacle.tags.begin(), obstacle.tags.end(), tag) == 0;
    }
    return counts;
  }

  Oracle TruthFor(const Ignore& ignore, const Level& level) const {
    Oracle oracle(level, map_->grid().bounds());
    for (const auto& [name, obstacle] : truth_) {
      if (Counts(obstacle, ignore)) oracle.Add(obstacle.shape, obstacle.pose);
    }
    return oracle;
  }

  // A fresh world, given at once what world_ lists, less what is ignored.
  SnapshotPtr Restored(const Ignore& ignore = {}) const {
    std::vector<Edit> adds;
    const SnapshotPtr snapshot = world_.snapshot();
    for (const Obstacle* obstacle : snapshot->obstacles().SortedByName()) {
      if (Counts(truth_.at(obstacle->name), ignore)) {
        adds.emplace_back(obstacle->AsEdit(Instant()));
      }
    }
    World world(map_);
    EXPECT_THAT(world.Apply(adds), IsOk());
    return world.snapshot();
  }

  const MapPtr map_ = RandomMap();
  const double voxel_ = map_->grid().voxel_size();
  World world_{map_};
  std::map<std::string, AddObstacle> truth_;
  Pathfinder pathfinder_;
};

TEST_P(Changing, ABatchEqualsItsEditsInTurnOrElseNothing) {
  World stepwise(map_);
  for (uint64_t round = 1; round <= 10; ++round) {
    std::vector<Edit> batch = RandomBatch(10);
    std::vector<Edit> spoilt = batch;
    spoilt.insert(
        spoilt.begin() + UniformInt(0, static_cast<int>(batch.size())),
        MoveObstacle{"nobody"});
    const SnapshotPtr before = world_.snapshot();
    ASSERT_FALSE(world_.Apply(spoilt).ok());
    ASSERT_EQ(world_.snapshot(), before);

    ASSERT_EQ(world_.Apply(batch).value().revision, round);
    for (const Edit& edit : batch) {
      ASSERT_THAT(stepwise.Apply(std::span(&edit, 1)), IsOk());
    }
    ASSERT_EQ(world_.snapshot()->obstacles().size(), truth_.size());
    for (size_t layer = 0; layer < map_->layers().size(); ++layer) {
      ASSERT_EQ(BoxesOf(world_.snapshot()->view(layer).tree()),
                BoxesOf(stepwise.snapshot()->view(layer).tree()));
    }
  }
}

TEST_P(Changing, AListedWorldIsRestoredExactly) {
  Churn();
  const SnapshotPtr restored = Restored();
  const World clone(*world_.snapshot());
  for (int i = 0; i < 60; ++i) {
    const PathRequest request = RandomRequest(*map_);
    const Path path = pathfinder_.Find(*world_.snapshot(), request);
    ASSERT_TRUE(SameAnswer(pathfinder_.Find(*restored, request), path));
    ASSERT_TRUE(SameAnswer(pathfinder_.Find(*clone.snapshot(), request), path));
  }
}

TEST_P(Changing, IgnoringEqualsRemovingAndClearsAllTheRest) {
  Churn();
  const SnapshotPtr snapshot = world_.snapshot();
  int paths = 0;
  for (int round = 0; round < 5; ++round) {
    const Ignore ignore = RandomIgnore();
    const SnapshotPtr without = Restored(ignore);
    const Oracle oracle = TruthFor(ignore, map_->level());
    for (int i = 0; i < 25; ++i) {
      PathRequest request = RandomRequest(*map_);
      const Path expected = pathfinder_.Find(*without, request);
      request.ignore = ignore;
      const Path path = pathfinder_.Find(*snapshot, request);
      ASSERT_TRUE(SameAnswer(path, expected));
      if (path.points.empty()) continue;
      ++paths;
      ASSERT_TRUE(oracle.IsFlyable(path.points, request.radius.value_or(0)));
      ASSERT_EQ(
          CheckRoute(*snapshot, {path.points, request.radius, ignore}).value(),
          std::nullopt);
    }
  }
  EXPECT_GT(paths, 0);
}

TEST_P(Changing, ATrackedPathIsReportedJustWhenItIsNoLongerFree) {
  PathTracker tracker(world_.snapshot());
  std::map<uint64_t, Route> flying;
  int reports = 0;
  int reprieves = 0;
  for (int round = 0; round < 40; ++round) {
    // As on a server, the world moves on while the paths are being found.
    const SnapshotPtr searched = world_.snapshot();
    ASSERT_THAT(world_.Apply(RandomBatch(3)), IsOk());
    std::map<uint64_t, Blockage> told;
    for (const auto& report : tracker.Advance(world_.snapshot())) {
      told.insert(report);
    }
    for (int i = 0; i < 10; ++i) {
      const auto agent = static_cast<uint64_t>(UniformInt(0, 24));
      PathRequest request = RandomRequest(*map_);
      request.ignore = RandomIgnore();
      const Path path = pathfinder_.Find(*searched, request);
      if (path.points.empty() || told.contains(agent)) continue;
      flying[agent] = {path.points, request.radius, request.ignore};
      if (const auto blockage =
              tracker.Track(agent, flying[agent], *searched)) {
        told[agent] = *blockage;
      }
    }

    for (const auto& [agent, route] : flying) {
      const Oracle oracle = TruthFor(route.ignore, {});
      const double radius = route.radius.value_or(0);
      const std::optional<Blockage> checked =
          CheckRoute(*world_.snapshot(), route).value();
      if (!told.contains(agent)) {
        ++reprieves;
        ASSERT_TRUE(oracle.IsFlyable(route.points, radius));
        ASSERT_EQ(checked, std::nullopt);
        continue;
      }
      ++reports;
      const std::span<const Vec3> points(route.points);
      const size_t segment = told[agent].segment;
      ASSERT_FALSE(oracle.IsFlyable(points.subspan(segment, 2),
                                    radius + 2 * kRounding * voxel_));
      ASSERT_TRUE(segment == 0 ||
                  oracle.IsFlyable(points.first(segment + 1), radius));
      ASSERT_EQ(checked, told[agent]);
    }
    for (const auto& [agent, blockage] : told) {
      ASSERT_EQ(flying.erase(agent), 1);
    }
  }
  EXPECT_GT(reports, 0);
  EXPECT_GT(reprieves, 0);
}

TEST_P(Changing, TheIndexFindsEveryPolylineNearABoxAndFewOthers) {
  const Aabb space{Vec3(-5000), Vec3(5000)};
  SegmentIndex index(16);
  std::map<uint64_t, std::array<Vec3, 2>> lines;
  for (int i = 0; i < 600; ++i) {
    const auto id = static_cast<uint64_t>(UniformInt(0, 399));
    const Vec3 from = PointIn(space);
    lines[id] = {from, from + PointIn(space) * std::pow(10, Uniform(-4, 0))};
    index.Put(id, lines[id], 2);
    if (Chance(0.2)) index.Erase(lines.extract(id).key());
  }
  size_t offered = 0;
  for (const auto& [unused, near] : lines) {
    const Vec3 center = near[0] + (near[1] - near[0]) * Uniform(0, 1) +
                        PointIn({Vec3(-9), Vec3(9)});
    const Aabb box = Aabb{center, center}.Grown(Uniform(0, 9));
    std::set<uint64_t> found;
    index.ForEachNear(box, [&](uint64_t id) { found.insert(id); });
    offered += found.size();
    for (const auto& [id, line] : lines) {
      ASSERT_TRUE(found.erase(id) == 1 ||
                  !box.Grown(2).IsCrossedBy(line[0], line[1]));
    }
    ASSERT_THAT(found, testing::IsEmpty());
  }
  EXPECT_LT(offered, 2 * lines.size());
}

AIRLANE_RUN_WITH_SEEDS(Changing, 12);

TEST(PathTracker, DoesNotWatchWhatHasBeenFlown) {
  World world(BakeIn(Vec3(64)));
  PathTracker tracker(world.snapshot());
  // The way back passes nearer the agent than the way out, which it is still
  // on.
  const Route route{
      {{2, 10, 10}, {30, 10, 10}, {60, 10, 10}, {60, 14, 10}, {2, 14, 10}}};
  ASSERT_EQ(tracker.Track(7, route, *world.snapshot()), std::nullopt);
  EXPECT_EQ(tracker.Report(7, {40, 12.5, 10}), std::nullopt);
  ASSERT_THAT(world.Apply(AddObstacle{"ball", Sphere{1}, {{35, 10, 10}}}),
              IsOk());
  EXPECT_THAT(tracker.Advance(world.snapshot()), testing::IsEmpty());
  ASSERT_THAT(world.Apply(MoveObstacle{"ball", {50, 10, 10}}), IsOk());
  EXPECT_THAT(tracker.Advance(world.snapshot()),
              testing::ElementsAre(testing::Pair(7, Blockage{1, "ball"})));
}

TEST(PathTracker, FollowsAnAgentThatLeapsAheadAndIsKnockedBack) {
  World world(BakeIn(Vec3(64)));
  PathTracker tracker(world.snapshot());
  const Route hairpin{{{2, 10, 10}, {60, 10, 10}, {60, 14, 10}, {2, 14, 10}}};
  ASSERT_EQ(tracker.Track(7, hairpin, *world.snapshot()), std::nullopt);
  EXPECT_EQ(tracker.Report(7, {10, 14, 10}), std::nullopt);
  ASSERT_THAT(world.Apply(AddObstacle{"ball", Sphere{1}, {{30, 14, 10}}}),
              IsOk());
  EXPECT_THAT(tracker.Advance(world.snapshot()), testing::IsEmpty());
  EXPECT_EQ(tracker.Report(7, {20, 14, 10}), std::nullopt);
  EXPECT_EQ(tracker.Report(7, {40, 14, 10}), (Blockage{2, "ball"}));

  EXPECT_EQ(tracker.Adopt(8, hairpin, {20, 14, 10}).value(), std::nullopt);
  EXPECT_EQ(tracker.Report(8, {5, 10, 10}), (Blockage{2, "ball"}));
}

TEST(CheckRoute, ForgivesRoundingButNotTouching) {
  const Snapshot rooms(TwoRooms());
  const auto is_free_beside_wall = [&](double gap) {
    return !CheckRoute(rooms, {{{30 - gap, 5, 5}, {30 - gap, 20, 9}}}).value();
  };
  EXPECT_TRUE(is_free_beside_wall(kClearance - 1e-12));
  EXPECT_FALSE(is_free_beside_wall(0));
}

TEST(CheckRoute, JudgesTheLevelAndNamesWhatIsWrong) {
  const Snapshot rooms(TwoRooms({0.5}));
  EXPECT_EQ(CheckRoute(rooms, {{{5, 32, 32}, {60, 32, 32}}}).value(),
            std::nullopt);
  EXPECT_EQ(CheckRoute(rooms, {{{5, 5, 5}, {9, 9, 9}, {60, 5, 5}}}).value(),
            (Blockage{1, ""}));
  EXPECT_EQ(CheckRoute(rooms, {{{5, 5, 5}, {-1e12, 5, 5}}}).value(),
            (Blockage{0, ""}));
  EXPECT_THAT(CheckRoute(rooms, {{Vec3(5)}}), IsInvalid("2 to 65536 points"));
  EXPECT_THAT(CheckRoute(rooms, {{Vec3(5), Vec3(NAN)}}),
              IsInvalid("a point of the route"));
  EXPECT_THAT(CheckRoute(rooms, {{Vec3(5), Vec3(6)}, 2}), IsInvalid("radius"));
  EXPECT_THAT(CheckRoute(rooms, {{Vec3(5), Vec3(6)}, {}, {.tags = {""}}}),
              IsInvalid("ignored tag"));
}

}  // namespace
}  // namespace airlane
