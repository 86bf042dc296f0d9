// Every spatial query, against brute force.

#include <map>

#include "engine/spatial/surveyor.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

const Aabb kEverywhere{Vec3(-1e9), Vec3(1e9)};

template <typename Query>
Query::Answer Ask(const Snapshot& snapshot, const Query& query) {
  Pathfinder pathfinder;
  return Surveyor(snapshot, pathfinder).Answer(query).value();
}

TEST(Cast, GivesThePointTheNormalAndWhatWasHit) {
  World world(TwoRooms());
  world.Apply(AddObstacle{"ball", Sphere{2}, {{20, 5, 5}}, {"toy"}}).value();
  world.Apply(SetBody{"npc", Sphere{1}, {{10, 5, 5}}}).value();
  const auto hit = [&](double radius, const Ignore& ignore,
                       bool ignore_bodies) {
    return Ask(*world.snapshot(),
               Cast{{5, 5, 5}, {60, 5, 5}, radius, ignore, ignore_bodies})
        .hit;
  };
  const Vec3 back(-1, 0, 0);
  EXPECT_EQ(hit(0, {}, false),
            (Hit{4, {9, 5, 5}, {9, 5, 5}, back, Hit::Kind::kBody, "npc"}));
  EXPECT_EQ(
      hit(1, {}, true),
      (Hit{12, {17, 5, 5}, {18, 5, 5}, back, Hit::Kind::kObstacle, "ball"}));
  EXPECT_EQ(hit(3, {{"npc"}, {"toy"}}, false),
            (Hit{22, {27, 5, 5}, {30, 5, 5}, back}));
  EXPECT_EQ(Ask(*world.snapshot(), Cast{{5, 32, 32}, {600, 32, 32}, 3.9}).hit,
            std::nullopt);
  EXPECT_EQ(
      Ask(*world.snapshot(), Cast{{32, 5, 5}, {60, 5, 5}}).hit.value().distance,
      0);
}

TEST(Cast, NeverSlipsBetweenTrianglesOrCells) {
  Level level;
  AddQuad(level, {-1e5, 0.1, -1e5}, {0, 0, 2e5}, {2e5, 0, 0});
  VoxelModel& cells = AddVoxels(level);
  cells.size = Voxel(16);
  cells.List({4, 8, 4});
  cells.List({5, 8, 5});
  const Snapshot snapshot(BakeIn(Vec3(16), std::move(level)));
  for (int i = 0; i < 100; ++i) {
    const Vec3 on_seam(i * 0.0137, 0.1, i * 0.0137);
    const Vec3 slant(0.01 * i, 1, -0.02 * i);
    EXPECT_NEAR(Ask(snapshot, Cast{on_seam + slant, on_seam - slant})
                    .hit.value()
                    .distance,
                glm::length(slant), 1e-6);
  }
  EXPECT_EQ(Ask(snapshot, Cast{{5, 15, 5}, {5, 1, 5}}).hit.value().point,
            Vec3(5, 9, 5));
}

TEST(SpatialQueries, RefuseWrongInput) {
  const Snapshot snapshot(TwoRooms());
  Pathfinder pathfinder;
  for (const auto& [query, field] :
       std::vector<std::pair<SpatialQuery, std::string>>{
           {Cast{.to = Vec3(NAN)}, "to"},
           {Cast{.radius = -1}, "radius"},
           {IsFree{.access = {.radius = 5}}, "radius"},
           {NearestFree{.max_distance = -1}, "max_distance"},
           {CanReach{.snap_distance = NAN}, "snap_distance"},
           {PathLength{{.margin = -1}}, "margin"},
           {RandomPoints{.count = 0}, "count"},
           {RandomPoints{.reach = RandomPoints::Reach{{32, 5, 5}, 9}},
            "center is not free"}}) {
    EXPECT_THAT(Surveyor(snapshot, pathfinder).AnswerAny(query),
                IsInvalid(field));
  }
}

TEST(NearestFree, CrossesWallsUnlessToldNotTo) {
  Level level;
  AddQuad(level, {10.9, 0, 0}, {0, 32, 0}, {0, 0, 32});
  const Snapshot snapshot(BakeIn(Vec3(32), std::move(level), {1}));
  NearestFree query{{10.8, 5, 5}};
  EXPECT_NEAR(Ask(snapshot, query).point.value().x, 12, 0.01);
  query.same_side = true;
  EXPECT_NEAR(Ask(snapshot, query).point.value().x, 9.9, 0.02);
  query.max_distance = 0.5;
  EXPECT_EQ(Ask(snapshot, query).point, std::nullopt);
}

// Pearson's statistic, over its degrees of freedom, for points in cubes of the
// given side. `is_in` says which unit voxels they should come from.
double MisfitOf(const std::vector<Vec3>& points, const VoxelBox& range,
                int side, const std::function<bool(const Voxel&)>& is_in) {
  std::map<uint64_t, std::pair<double, double>> bins;
  double volume = 0;
  ForEachVoxel(range, 1, [&](const Voxel& voxel) {
    if (!is_in(voxel)) return;
    ++bins[MortonKey(voxel / side)].first;
    ++volume;
  });
  for (const Vec3& point : points) {
    ++bins[MortonKey(Voxel(point) / side)].second;
  }
  double misfit = 0;
  for (const auto& [key, bin] : bins) {
    const double expected =
        std::max(1.0, bin.first / volume * static_cast<double>(points.size()));
    misfit += (bin.second - expected) * (bin.second - expected) / expected;
  }
  return misfit / static_cast<double>(bins.size() - 1);
}

TEST(RandomPoints, WithinReachAreUniformOverWhatAShortFlightReaches) {
  const Snapshot snapshot(TwoRooms());
  const Vec3 center(26, 22, 32);
  const std::vector<Vec3> points =
      Ask(snapshot,
          RandomPoints{.count = 4096, .reach = RandomPoints::Reach{center, 20}})
          .points;
  ASSERT_EQ(points.size(), 4096);
  Pathfinder pathfinder;
  const auto in_reach = [&](const Vec3& point) {
    if (glm::distance(center, point) > 20) return false;
    const Path path = pathfinder.Find(snapshot, {center, point});
    return path.status == PathStatus::kComplete && path.length <= 20;
  };
  EXPECT_THAT(points, testing::Each(testing::Truly(in_reach)));
  EXPECT_THAT(points, testing::Contains(testing::Truly(
                          [](const Vec3& point) { return point.x > 34; })));
  EXPECT_LT(
      MisfitOf(points, {Voxel(0), Voxel(64)}, 8,
               [&](const Voxel& voxel) { return in_reach(Vec3(voxel) + 0.5); }),
      1.6);
}

class RandomCasts : public SeededTest {};

TEST_P(RandomCasts, StopAtTheFirstTouch) {
  const auto world = RandomWorld();
  const Map& map = world->snapshot()->map();
  const Aabb& bounds = map.grid().bounds();
  const double voxel = map.grid().voxel_size();
  const AddObstacle shape = RandomObstacle("body", bounds);
  world->Apply(SetBody{shape.name, shape.shape, shape.pose}).value();
  const SnapshotPtr snapshot = world->snapshot();

  Oracle all(map.level(), kEverywhere);
  std::map<std::string, Oracle> owners = {{"", all}};
  const auto add = [&](const auto& item) {
    all.Add(item.solid);
    owners.try_emplace(item.name, Level(), kEverywhere)
        .first->second.Add(item.solid);
  };
  snapshot->obstacles().ForEach(add);
  snapshot->contents().bodies.ForEach(add);

  const double hair = 1e-5 * voxel;
  int hits = 0;
  for (int i = 0; i < 150; ++i) {
    SCOPED_TRACE(i);
    Cast cast{PointIn(bounds.Grown(5 * voxel)), PointIn(bounds),
              Chance(0.5) ? 0 : Uniform(0, 4) * voxel};
    if (Chance(0.2)) cast.to = {cast.from.x, cast.to.y, cast.from.z};
    const std::optional<Hit> hit = Ask(*snapshot, cast).hit;
    const double limit = cast.radius + voxel;
    if (!hit) {
      ASSERT_GT(all.ClearanceAlong(cast.from, cast.to, limit),
                cast.radius + 1e-9 * voxel);
      continue;
    }
    ++hits;
    const Oracle& owner = owners.at(hit->name);
    ASSERT_LT(owner.Clearance(hit->point), hair);
    ASSERT_LT(owner.Clearance(hit->center), cast.radius + hair);
    ASSERT_NEAR(glm::distance(cast.from, hit->center), hit->distance, hair);
    ASSERT_NEAR(glm::length(hit->normal), 1, 1e-9);
    if (hit->distance < 0.01 * voxel) continue;
    const Vec3 way = glm::normalize(cast.to - cast.from);
    ASSERT_GT(all.ClearanceAlong(cast.from, hit->center - way * (0.01 * voxel),
                                 limit),
              cast.radius + 1e-9 * voxel);
    // The surface falls away along the normal as fast as it can.
    const double out = cast.radius + 1e-3 * voxel;
    ASSERT_NEAR(owner.Clearance(hit->point + hit->normal * out), out,
                0.05e-3 * voxel);
    ASSERT_LT(glm::dot(hit->normal, way), 0);
  }
  EXPECT_GT(hits, 0);
}

AIRLANE_RUN_WITH_SEEDS(RandomCasts, 25);

// At radius 0 a voxel level bakes exactly, so its cells are the truth.
class RandomCells : public SeededTest {
 protected:
  bool IsOpen(const Voxel& cell) const {
    return flood_.LabelAt(cell) != VoxelFlood::kBlocked;
  }
  Vec3 RandomCenter() { return glm::floor(PointIn(model_.bounds())) + 0.5; }

  const VoxelModel model_ = RandomVoxelModel();
  const VoxelBox all_{Voxel(0), model_.size};
  const MapPtr map_ =
      Bake({{}, {}, std::make_shared<VoxelModel>(model_), 0, UpAxis::kY, ""},
           {})
          .value();
  const Snapshot snapshot_{map_};
  const VoxelFlood flood_{
      all_, [&](const Voxel& cell) { return !model_.IsSolid(cell); }};
};

TEST_P(RandomCells, RaysStopAtTheFirstSolidOne) {
  for (int i = 0; i < 60; ++i) {
    const Cast ray{PointIn(model_.bounds().Grown(3)),
                   PointIn(model_.bounds().Grown(3))};
    double first = kInfinity;
    ForEachVoxel(all_, 1, [&](const Voxel& cell) {
      if (IsOpen(cell)) return;
      const Interval span =
          ClipSegment(ray.from, ray.to - ray.from, Vec3(cell), Vec3(cell + 1));
      if (!span.empty()) first = std::min(first, span.enter);
    });
    const std::optional<Hit> hit = Ask(snapshot_, ray).hit;
    ASSERT_EQ(hit.has_value(), first <= 1);
    if (hit) {
      ASSERT_NEAR(hit->distance, first * glm::distance(ray.from, ray.to), 1e-8);
    }
  }
}

TEST_P(RandomCells, FreeAndNearestFreeAgreeWithThem) {
  for (int i = 0; i < 40; ++i) {
    const Vec3 point = RandomCenter() + PointIn({Vec3(-3.45), Vec3(-2.55)});
    ASSERT_EQ(Ask(snapshot_, IsFree{point}).free,
              IsOpen(Voxel(glm::floor(point))));
    double least = kInfinity;
    ForEachVoxel(all_, 1, [&](const Voxel& cell) {
      if (IsOpen(cell)) {
        least = std::min(
            least, glm::distance(
                       point, glm::clamp(point, Vec3(cell), Vec3(cell + 1))));
      }
    });
    const Vec3 nearest = Ask(snapshot_, NearestFree{point}).point.value();
    ASSERT_NEAR(glm::distance(point, nearest), least, std::sqrt(3) * kInset);
    ASSERT_TRUE(Ask(snapshot_, IsFree{nearest}).free);
    ASSERT_EQ(Ask(snapshot_, NearestFree{point, least * 0.9}).point.has_value(),
              least == 0);
  }
}

TEST_P(RandomCells, ReachAndLengthAgreeWithAFloodAmongObstacles) {
  World world(map_);
  const VoxelBox wall{{UniformInt(2, 17), 0, UniformInt(0, 1)},
                      {19, model_.size.y, model_.size.z}};
  world.Apply(BoxObstacle("wall", Vec3(wall.lo), Vec3(wall.hi))).value();
  const VoxelFlood flood(all_, [&](const Voxel& cell) {
    return IsOpen(cell) && !wall.Contains(cell);
  });
  const SnapshotPtr snapshot = world.snapshot();
  for (int i = 0; i < 100; ++i) {
    const Vec3 from = RandomCenter();
    const Vec3 to = RandomCenter();
    const int label = flood.LabelAt(Voxel(from));
    const bool joined =
        label != VoxelFlood::kBlocked && label == flood.LabelAt(Voxel(to));
    ASSERT_EQ(Ask(*snapshot, CanReach{from, to}).reachable(), joined);
    const PathLength::Answer length = Ask(*snapshot, PathLength{{from, to}});
    ASSERT_EQ(length.status == PathStatus::kComplete, joined);
    ASSERT_EQ(length.length,
              LengthOf(Pathfinder().Find(*snapshot, {from, to}).points));
  }
}

TEST_P(RandomCells, RandomPointsAreFreeUniformAndSeeded) {
  const VoxelBox region{{2, 1, 3}, model_.size - 1};
  RandomPoints query{static_cast<uint64_t>(GetParam()), 4096,
                     Aabb{Vec3(region.lo), Vec3(region.hi)}};
  query.anywhere = true;
  const std::vector<Vec3> points = Ask(snapshot_, query).points;
  ASSERT_EQ(points.size(), 4096);
  for (const Vec3& point : points) {
    ASSERT_TRUE(region.Contains(Voxel(point)) && IsOpen(Voxel(point)));
  }
  EXPECT_LT(MisfitOf(points, region, 4,
                     [&](const Voxel& cell) { return IsOpen(cell); }),
            1.6);
  EXPECT_EQ(Ask(snapshot_, query).points, points);
  ++query.seed;
  EXPECT_NE(Ask(snapshot_, query).points, points);
}

AIRLANE_RUN_WITH_SEEDS(RandomCells, 8);

}  // namespace
}  // namespace airlane
