#include "engine/format/airmap.h"
#include "engine/search/pathfinder.h"
#include "engine/world/world.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// A hollow cube whose only mouth is a slot along the top of its low or high x
// side.
void AddCave(Level& level, const Vec3& lo, double side, double mouth,
             bool opens_high) {
  const Vec3 x(side, 0, 0);
  const Vec3 y(0, side, 0);
  const Vec3 z(0, 0, side);
  for (const Vec3& step : {Vec3(0), y}) AddQuad(level, lo + step, x, z);
  for (const Vec3& step : {Vec3(0), z}) AddQuad(level, lo + step, x, y);
  AddQuad(level, opens_high ? lo : lo + x, y, z);
  AddQuad(level, opens_high ? lo + x : lo, {0, side - mouth, 0}, z);
}

// Their mouths face away from each other, so the straight line meets rock.
class TwoCaves : public testing::Test {
 protected:
  TwoCaves() {
    AddCave(level_, {1, 1, 1}, 8, 1.5, false);
    AddCave(level_, {504, 4, 4}, 32, 6, true);
    options_.warn = [this](const std::string& warning) {
      warnings_.push_back(warning);
    };
  }

  Level level_;
  BakeOptions options_{.radii = {0.3},
                       .plan = {{{"fine", {Vec3(0), Vec3(10)}, 0.125},
                                 {"coarse", {{500, 0, 0}, {540, 40, 40}}, 1}}}};
  std::vector<std::string> warnings_;
  const PathRequest across_{{5, 5, 5}, {520, 20, 20}};
};

TEST_F(TwoCaves, OneSearchCrossesTheOpenSpaceBetweenThem) {
  const MapPtr map = Bake(level_, options_).value();
  const Path path = Find(map, across_);
  EXPECT_EQ(path.status, PathStatus::kComplete);
  EXPECT_TRUE(Oracle(Snapshot(map)).IsFlyable(path.points, 0.3));
  EXPECT_LT(path.length, 600);
  EXPECT_THAT(warnings_, testing::IsEmpty());

  // The coarse volume is why the map is small.
  options_.plan.volumes[1].voxel_size = 0.125;
  EXPECT_GT(Bake(level_, options_).value()->layers()[0].node_count(),
            5 * map->layers()[0].node_count());
}

TEST_F(TwoCaves, ABlockedGapPartsThem) {
  options_.plan.gap = Gap::kBlocked;
  const MapPtr map = Bake(level_, options_).value();
  EXPECT_EQ(map->grid().bounds(), (Aabb{Vec3(0), {540, 40, 40}}));
  EXPECT_EQ(Find(map, across_).status, PathStatus::kUnreachable);
  EXPECT_EQ(Find(map, {across_.start, {100, 5, 5}}).status,
            PathStatus::kGoalBlocked);
}

TEST_F(TwoCaves, ThirdVolumeThatTouchesBothJoinsThem) {
  options_.plan.gap = Gap::kBlocked;
  options_.plan.volumes.push_back({"tunnel", {{10, 0, 0}, {500, 3, 10}}, 0.5});
  const MapPtr map = Bake(level_, options_).value();
  const Path path = Find(map, across_);
  Oracle oracle((Snapshot(map)));
  oracle.Add(BoxBetween({10, 3, 0}, {500, 40, 40}));
  oracle.Add(BoxBetween({0, 0, 10}, {500, 40, 40}));
  oracle.Add(BoxBetween({0, 10, 0}, {500, 40, 40}));
  EXPECT_TRUE(oracle.IsFlyable(path.points, 0.3));
}

TEST_F(TwoCaves, GeometryAndObstaclesInTheGapBlock) {
  AddQuad(level_, {250, -100, -100}, {0, 150, 0}, {0, 0, 200});
  World world(Bake(level_, options_).value());
  EXPECT_THAT(warnings_,
              ElementsAre(HasSubstr(
                  "2 of the level's triangles and shapes reach outside every "
                  "volume, between 250,-100,-100 and 250,50,100")));
  world.Apply(AddObstacle{"moon", Sphere{25}, {{380, 40, 15}}}).value();
  EXPECT_TRUE(
      Oracle(*world.snapshot())
          .IsFlyable(Pathfinder().Find(*world.snapshot(), across_).points,
                     0.3));
}

TEST_F(TwoCaves, SizesAreRoundedDownToPowersOfTwo) {
  options_.plan.volumes[1].voxel_size = 1.9;
  const MapPtr map = Bake(level_, options_).value();
  EXPECT_EQ(map->grid().plan().volumes[1].voxel_size, 1);
  EXPECT_THAT(
      warnings_,
      ElementsAre(HasSubstr("\"coarse\" gets voxel size 1 in place of 1.9")));
  EXPECT_EQ(OutlineAirmap(EncodeAirmap(*map).value()).value().plan,
            map->grid().plan());
}

TEST_F(TwoCaves, AWrongPlanIsNamed) {
  const auto bake_with = [&](const Volume& volume) {
    BakeOptions options = options_;
    options.plan.volumes.push_back(volume);
    return Bake(level_, options);
  };
  const Aabb box{Vec3(0), Vec3(4)};
  EXPECT_THAT(bake_with({"fine", box}), IsInvalid("named twice"));
  EXPECT_THAT(bake_with({"", box}), IsInvalid("name"));
  EXPECT_THAT(bake_with({"x", {Vec3(4), Vec3(0)}}),
              IsInvalid("low corner of volume \"x\""));
  EXPECT_THAT(bake_with({"x", box, -1}), IsInvalid("volume \"x\": voxel size"));
  EXPECT_THAT(bake_with({"x", box, 1000}), IsInvalid("times the map's finest"));
  EXPECT_THAT(Bake(level_, {.plan = {.volumes = {}, .gap = Gap::kBlocked}}),
              IsInvalid("no volume"));
  options_.bounds = Aabb{Vec3(0), Vec3(100)};
  EXPECT_THAT(Bake(level_, options_), IsInvalid("\"coarse\" has no room"));
}

// Five in a row, with the gap free or blocked, and one that joins the ends.
MapPtr Row(Gap gap, bool with_bypass) {
  VolumePlan plan{.volumes = {}, .gap = gap};
  for (int i = 0; i < 5; ++i) {
    plan.volumes.push_back({std::to_string(i),
                            {{20 * i, 0, 0}, {20 * i + 20, 20, 20}},
                            i % 2 + 1.0});
  }
  if (with_bypass) {
    plan.volumes.push_back({"bypass", {{0, 20, 0}, {100, 30, 20}}, 1});
  }
  return Bake({}, {.radii = {0.5}, .plan = plan}).value();
}

TEST(VolumeLimit, FindsARouteThroughFewer) {
  PathRequest request{
      .start = {10, 10, 10}, .goal = {90, 10, 10}, .max_volumes = 5};
  const MapPtr map = Row(Gap::kBlocked, true);
  EXPECT_EQ(Find(map, request).length, 80);

  request.max_volumes = 3;
  Oracle oracle((Snapshot(map)));
  oracle.Add(BoxBetween({20, 0, 0}, {80, 20, 20}));
  EXPECT_TRUE(oracle.IsFlyable(Find(map, request).points, 0));

  request.max_volumes = 2;
  EXPECT_EQ(Find(map, request).status, PathStatus::kUnreachable);
  const MapPtr open = Row(Gap::kFree, false);
  Oracle round_the_middle((Snapshot(open)));
  round_the_middle.Add(BoxBetween({20, 0, 0}, {80, 20, 20}));
  EXPECT_TRUE(round_the_middle.IsFlyable(Find(open, request).points, 0));
}

TEST(VolumeLimit, SaysWhyThereIsNoPath) {
  const MapPtr map = Row(Gap::kBlocked, false);
  PathRequest request{
      .start = {10, 10, 10}, .goal = {90, 10, 10}, .max_volumes = 2};
  const Path refused = Find(map, request);
  EXPECT_EQ(refused.status, PathStatus::kUnreachable);
  EXPECT_THAT(refused.message, HasSubstr("no route keeps to 2"));
  EXPECT_THAT(refused.points, testing::IsEmpty());

  request.allow_partial = true;
  const Path partial = Find(map, request);
  EXPECT_EQ(partial.status, PathStatus::kPartial);
  EXPECT_NEAR(partial.length, 30, 1e-6);
  EXPECT_LT(partial.points.back().x, 40);
}

class RandomVolumes : public SeededTest {
 protected:
  RandomVolumes() {
    RandomScene(level_, options_);
    const Aabb bounds = options_.bounds.value_or(Aabb());
    const double voxel = options_.voxel_size.value_or(0);
    options_.plan.gap = Chance(0.3) ? Gap::kBlocked : Gap::kFree;
    options_.plan.gap_voxel_size = voxel * (1 << UniformInt(0, 2));
    for (int i = 0; i < 3; ++i) {
      const Vec3 center = PointIn(bounds);
      const Vec3 half =
          bounds.size() * PointIn({Vec3(0.1), Vec3(i == 0 ? 0.2 : 0.8)});
      options_.plan.volumes.push_back({std::to_string(i),
                                       {center - half, center + half},
                                       voxel * (i == 0 ? 0.25 : 1 << (i - 1))});
    }
  }

  Level level_;
  BakeOptions options_;
};

TEST_P(RandomVolumes, BlockNearGeometryAndOnlyWithinTheLocalVoxel) {
  options_.plan.gap = Gap::kFree;
  const MapPtr map = Bake(level_, options_).value();
  const Grid& grid = map->grid();
  const Oracle oracle(map->level(), grid.bounds());
  for (const Layer& layer : map->layers()) {
    for (int i = 0; i < 3000; ++i) {
      const Voxel voxel(grid.ToGrid(PointIn(grid.bounds())));
      const Vec3 point = grid.ToWorld(
          GridPoint(voxel) + GridPoint(PointIn({Vec3(0.01), Vec3(0.99)})));
      const std::optional<size_t> owner = grid.plan().OwnerOf(point);
      const double local = owner ? grid.plan().volumes[*owner].voxel_size
                                 : grid.plan().gap_voxel_size;
      if (layer.tree().BoxAt(voxel)) {
        ASSERT_GT(oracle.Clearance(point), layer.radius());
      } else {
        ASSERT_LE(oracle.Clearance(point), layer.radius() + 1.74 * local);
      }
    }
  }
}

TEST_P(RandomVolumes, KeepThePromisesOnAnyNumberOfThreads) {
  options_.threads = 1;
  const std::string file =
      EncodeAirmap(*Bake(level_, options_).value()).value();
  options_.threads = 3;
  const MapPtr baked = Bake(level_, options_).value();
  ASSERT_EQ(EncodeAirmap(*baked).value(), file);

  const Aabb& bounds = baked->grid().bounds();
  World lived(baked);
  std::vector<Edit> present;
  for (int i = 0; i < 6; ++i) {
    const AddObstacle obstacle = RandomObstacle(std::to_string(i), bounds);
    lived.Apply(obstacle).value();
    if (i % 2 == 0) present.emplace_back(obstacle);
  }
  for (const char* name : {"1", "3", "5"}) {
    lived.Apply(RemoveObstacle{name}).value();
  }
  World fresh(DecodeAirmap(file).value());
  fresh.Apply(present).value();

  Oracle oracle(*lived.snapshot());
  if (options_.plan.gap == Gap::kBlocked) {
    for (const Aabb& gap : options_.plan.GapWithin(bounds, 0)) {
      oracle.Add(BoxBetween(gap.lo, gap.hi));
    }
  }
  int flown = 0;
  for (int i = 0; i < 80; ++i) {
    PathRequest request = RandomRequest(*baked);
    request.max_volumes =
        static_cast<uint32_t>(i % 8 == 0 ? UniformInt(1, 2) : 0);
    const Path path = Pathfinder().Find(*lived.snapshot(), request);
    ASSERT_TRUE(
        SameAnswer(path, Pathfinder().Find(*fresh.snapshot(), request)));
    if (path.points.empty()) continue;
    ASSERT_TRUE(oracle.IsFlyable(
        path.points, request.radius.value_or(baked->layers()[0].radius())));
    ++flown;
  }
  EXPECT_GT(flown, 0);
}

AIRLANE_RUN_WITH_SEEDS(RandomVolumes, 6);

}  // namespace
}  // namespace airlane
