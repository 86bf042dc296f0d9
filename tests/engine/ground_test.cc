// What a bake makes of ordinary levels when it is given only a radius.

#include <numbers>

#include "engine/bake/layout.h"
#include "engine/format/airmap.h"
#include "engine/spatial/surveyor.h"
#include "tests/support/fields.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

using testing::Each;
using testing::Truly;

std::vector<Vec3> RandomPointsOf(const MapPtr& map, RandomPoints query = {}) {
  query.count = 300;
  Pathfinder pathfinder;
  const Snapshot snapshot(map);
  const std::vector<Vec3> points =
      Surveyor(snapshot, pathfinder).Answer(query).value().points;
  EXPECT_EQ(points.size(), query.count);
  return points;
}

auto AreAllIn(const Aabb& box) {
  return Each(Truly([box](const Vec3& point) { return box.Contains(point); }));
}

auto AreNoneIn(const Aabb& box) {
  return Each(Truly([box](const Vec3& point) { return !box.Contains(point); }));
}

// Ten metres square, with a door one metre wide at low z.
void AddHut(Level& level, const Vec3& at) {
  for (const Aabb& wall :
       {Aabb{{-5, 0, -5}, {-4.8, 3, 5}}, Aabb{{4.8, 0, -5}, {5, 3, 5}},
        Aabb{{-5, 0, 4.8}, {5, 3, 5}}, Aabb{{-5, 3, -5}, {5, 3.2, 5}},
        Aabb{{-5, 0, -5}, {-0.5, 3, -4.8}}, Aabb{{0.5, 0, -5}, {5, 3, -4.8}}}) {
    AddBoxMesh(level, at + wall.lo, at + wall.hi);
  }
}

TEST(OpenGround, HasSkyAboveAndNothingUnderOrBeside) {
  Level z_up{.triangles = {},
             .solids = {},
             .voxels = {},
             .up = UpAxis::kZ,
             .engine = ""};
  AddQuad(z_up, {-50, -50, 0}, {100, 0, 0}, {0, 100, 0});
  EXPECT_EQ(BakeFor(0.5, z_up)->grid().bounds(),
            (Aabb{{-50, -50, -0.25}, {50, 50, 50}}));
  for (const Level& level : {Field(50), Flipped(Field(50))}) {
    const MapPtr map = BakeFor(0.5, level);
    EXPECT_EQ(map->grid().bounds(), (Aabb{{-50, -0.25, -50}, {50, 50, 50}}));
    EXPECT_EQ(Find(map, {{0, 30, 0}, {20, 30, 0}}).length, 20);
  }
}

TEST(OpenGround, IsNotTheWingsOfAHull) {
  Level satellite;
  AddBoxMesh(satellite, {-4, -4, -20}, {4, 4, 20});
  AddBoxMesh(satellite, {4, -0.1, -8}, {30, 0.1, 8});
  AddBoxMesh(satellite, {-30, -0.1, -8}, {-4, 0.1, 8});
  EXPECT_EQ(Find(BakeFor(0.5, satellite), {{0, 6, 0}, {0, -6, 0}}).status,
            PathStatus::kComplete);
}

TEST(OpenGround, HasNoPocketsBesideWhatIsSunkInIt) {
  Level level = Hills();
  for (const double x : {9.3, 14.1, 18.7}) {
    AddBoxMesh(level, {x, -3, x + 2}, {x + 1, 8, x + 3});
  }
  const MapPtr map = BakeFor(0.5, level);
  for (int x = 6; x <= 22; x += 2) {
    const Vec3 under(x, HillHeight(x, 16) - 0.4, 16);
    const Path path = Find(map, {{30, 20, 30}, under});
    ASSERT_EQ(path.status, PathStatus::kComplete) << x;
    EXPECT_GT(path.points.back().y, under.y + 0.4) << x;
  }
}

TEST(OpenGround, IsSolidUnderHillsUnlessBoundsAreGiven) {
  const PathRequest under{{16, -1, 16}, {17, -1, 16}};
  ASSERT_GT(HillHeight(16, 16), 2);
  for (const Level& level : {Hills(), Flipped(Hills())}) {
    const MapPtr map = BakeFor(0.5, level);
    EXPECT_EQ(Find(map, under).status, PathStatus::kStartBlocked);
    EXPECT_THAT(RandomPointsOf(map, {.anywhere = true}),
                Each(Truly([](const Vec3& point) {
                  return point.y > HillHeight(point.x, point.z);
                })));
  }
  const MapPtr bounded = Bake(Hills(), {.voxel_size = 0.5,
                                        .radii = {0.5},
                                        .bounds = Aabb{Vec3(-9), Vec3(70)}})
                             .value();
  EXPECT_EQ(Find(bounded, under).length, 1);
}

TEST(OpenGround, OfAnyOutlineKeepsRandomPointsAboveIt) {
  Level diamond;
  AddQuad(diamond, {-30, 0, 0}, {30, 0, 30}, {30, 0, -30});
  EXPECT_THAT(
      RandomPointsOf(BakeFor(0.5, diamond)), Each(Truly([](const Vec3& point) {
        return point.y > 0 && std::abs(point.x) + std::abs(point.z) <= 30;
      })));
}

TEST(OpenGround, KeepsItsCellarAndTheAirOverAChasm) {
  Level level;
  AddQuad(level, {0, 0, 0}, {0, 0, 40}, {20, 0, 0});
  AddQuad(level, {26, 0, 0}, {0, 0, 40}, {20, 0, 0});
  AddQuad(level, {12, -6, 10}, {0, 0, 10}, {12, 0, 0});
  AddBoxMesh(level, {18, 5, 28}, {28, 6, 32});  // A bridge.
  const MapPtr map = BakeFor(0.5, level);
  EXPECT_EQ(Find(map, {{10, 2, 30}, {36, 2, 30}}).length, 26);
  EXPECT_EQ(Find(map, {{10, 2, 30}, {14, -4, 15}}).status,
            PathStatus::kComplete);
  EXPECT_EQ(Find(map, {{10, 2, 30}, {36, -4, 35}}).status,
            PathStatus::kGoalBlocked);
}

TEST(OpenGround, ThatFloatsKeepsTheWayIntoACaveUnderIt) {
  Level island;
  AddQuad(island, {-30, 0, 0}, {30, 0, 30}, {30, 0, -30});
  EXPECT_EQ(Find(BakeFor(0.5, island), {{0, 5, 0}, {0, -4, 0}}).status,
            PathStatus::kOutOfBounds);
  AddQuad(island, {-4, -8, -4}, {0, 0, 8}, {8, 0, 0});
  EXPECT_EQ(Find(BakeFor(0.5, island), {{0, 5, 0}, {0, -4, 0}}).status,
            PathStatus::kComplete);
}

TEST(OpenGround, MayBeASlabButAHullIsFlownRound) {
  Level ship;
  AddBoxMesh(ship, {-30, 0, -30}, {30, 4, 30});
  AddBoxMesh(ship, {0, 4, 0}, {4, 9, 4});
  const Path round = Find(BakeFor(0.5, ship), {{0, 5.5, 28}, {0, -1.5, 28}});
  EXPECT_EQ(round.status, PathStatus::kComplete);
  EXPECT_NEAR(round.length, 11, 1.5);

  Level yard;
  yard.solids = {BoxBetween({-20, -1, -20}, {20, 0, 20}),
                 BoxBetween({0, 0, 0}, {1, 4, 9})};
  EXPECT_LT(
      glm::distance(BakeFor(0.5, yard)->grid().bounds().lo, {-20, -0.25, -20}),
      1e-9);
}

TEST(OpenGround, MayBeBuiltOfBlocksAtSeveralHeights) {
  Level level;
  AddBoxMesh(level, {-20, -1, -20}, {0, 0, 20});
  AddBoxMesh(level, {0, -4, -20}, {20, -3, 0});
  AddBoxMesh(level, {-20, -9, -20}, {-15, -1, -15});
  const MapPtr map = BakeFor(0.5, level);
  EXPECT_EQ(map->grid().bounds().hi.x, 20);
  EXPECT_EQ(Find(map, {{-9, 0, 9}, {9, -3, -9}}).status, PathStatus::kComplete);
  EXPECT_EQ(Find(map, {{-9, 0, 9}, {-9, -2.3, 9}}).status,
            PathStatus::kGoalBlocked);
  EXPECT_THAT(RandomPointsOf(map), AreNoneIn({{0, -99, 0}, {99, 99, 99}}));
}

TEST(OpenGround, ThatIsOnlyAPlankIsFlownRound) {
  Level plank;
  AddQuad(plank, {0, 0, 0}, {0, 0, 1}, {20, 0, 0});
  EXPECT_EQ(Find(BakeFor(0.5, plank), {{1, 0, 0.5}, {19, 0, 0.5}}).status,
            PathStatus::kComplete);
}

TEST(RandomPlaces, AreUnderASkyDome) {
  Level level = Field(20);
  const auto at = [](int ring, int turn) {
    const double rise = ring * std::numbers::pi / 8;
    const double angle = turn * std::numbers::pi / 6;
    return 40.0 * Vec3(std::cos(rise) * std::cos(angle), std::sin(rise),
                       std::cos(rise) * std::sin(angle));
  };
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 12; ++j) {
      level.triangles.push_back({{at(i, j), at(i, j + 1), at(i + 1, j + 1)}});
      level.triangles.push_back({{at(i, j), at(i + 1, j + 1), at(i + 1, j)}});
    }
  }
  const MapPtr map = BakeFor(0.5, level);
  EXPECT_EQ(map->grid().bounds().hi.x, 20);
  EXPECT_THAT(
      RandomPointsOf(map),
      Each(Truly([](const Vec3& point) { return glm::length(point) < 40; })));
}

TEST(RandomPlaces, AreNotInARockUnlessThatIsAskedFor) {
  Level level = Field(12);
  const Aabb rock{{-8, 0, -8}, {8, 16, 8}};
  AddBoxMesh(level, rock.lo, rock.hi);
  const MapPtr map = BakeFor(0.5, level);
  EXPECT_THAT(RandomPointsOf(map), AreNoneIn(rock));
  EXPECT_THAT(RandomPointsOf(map, {.anywhere = true}),
              testing::Not(AreNoneIn(rock)));
  EXPECT_THAT(RandomPointsOf(map, {.within = rock}), AreAllIn(rock));
}

TEST(RandomPlaces, AreInsideAnIndoorLevel) {
  const Aabb room{{0, 0, 0}, {20, 5, 20}};
  Level shell;
  AddBoxMesh(shell, room.lo, room.hi);
  EXPECT_THAT(RandomPointsOf(BakeFor(0.5, Flipped(shell))), AreAllIn(room));

  Level blocks;
  for (int axis = 0; axis < 3; ++axis) {
    Aabb low = room.Grown(1);
    Aabb high = low;
    low.hi[axis] = room.lo[axis];
    high.lo[axis] = room.hi[axis];
    AddBoxMesh(blocks, low.lo, low.hi);
    AddBoxMesh(blocks, high.lo, high.hi);
  }
  EXPECT_THAT(RandomPointsOf(BakeFor(0.5, blocks)), AreAllIn(room));
}

TEST(ChosenVolumes, KeepDoorsOpenOnAWideFieldAndInASkyBox) {
  Level wide = Field(1000);
  Level boxed;
  AddBoxMesh(boxed, Vec3(-9000), Vec3(9000));
  boxed = Flipped(boxed);
  AddQuad(boxed, {-1000, 0, -1000}, {0, 0, 2000}, {2000, 0, 0});
  for (Level level : {wide, boxed}) {
    AddHut(level, Vec3(0));
    AddHut(level, {700, 0, -600});
    const MapPtr map =
        DecodeAirmap(EncodeAirmap(*BakeFor(0.25, level)).value()).value();
    EXPECT_EQ(map->grid().voxel_size(), 0.1);
    EXPECT_EQ(map->grid().plan().volumes.size(), 2);
    EXPECT_GT(map->grid().plan().gap_voxel_size, 0.5);
    EXPECT_EQ(map->grid().bounds().hi.x, 1000);
    EXPECT_EQ(Find(map, {{0, 1.2, -15}, {0, 1.2, 0}}).length, 15);
    EXPECT_EQ(Find(map, {{3, 0, 3}, {703, 0, -597}}).status,
              PathStatus::kComplete);
  }
}

TEST(ChosenVolumes, GoByTheWallsIfNoAgentHasASize) {
  Level level = Field(1000);
  AddHut(level, Vec3(0));
  EXPECT_EQ(Find(BakeFor(0, level), {{0, 1.2, -15}, {0, 1.2, 0}}).length, 15);
}

TEST(ChosenVolumes, KeepAHoleOpenThatHasNoWalls) {
  for (const double depth : {4.0, 40.0}) {
    Level level;
    AddQuad(level, {-1000, 0, -1000}, {0, 0, 1000}, {2000, 0, 0});
    AddQuad(level, {-1000, 0, 2}, {0, 0, 998}, {2000, 0, 0});
    AddQuad(level, {-1000, 0, 0}, {0, 0, 2}, {1000, 0, 0});
    AddQuad(level, {2, 0, 0}, {0, 0, 2}, {998, 0, 0});
    AddQuad(level, {-9, -depth, -9}, {0, 0, 20}, {20, 0, 0});
    EXPECT_EQ(Find(BakeFor(0.5, level), {{1, 5, 1}, {1, 2 - depth, 1}}).length,
              3 + depth);
  }
}

TEST(ChosenVolumes, ServeALevelWithWalkers) {
  Level level = Field(500);
  AddHut(level, Vec3(0));
  const LevelIndex index(level);
  const BakeOptions options{.voxel_size = std::nullopt,
                            .radii = {0.5},
                            .walkers = {{0.5, 1.8, 0.4}},
                            .memory_limit_bytes = 200 << 20};
  const Grid grid = LayOut({level, index}, options).value().grid;
  EXPECT_EQ(grid.voxel_size(), 0.25);
  EXPECT_EQ(grid.plan().volumes.size(), 1);
  EXPECT_THAT(Bake(level, options),
              Fails(absl::StatusCode::kResourceExhausted, "memory"));
}

TEST(ChosenVolumes, KeepAGapOpenBetweenVoxelCells) {
  Level level = Field(1000);
  VoxelModel& cells = AddVoxels(level);
  cells.size = {5, 4, 1};
  ForEachVoxel({Voxel(0), cells.size}, 1, [&](const Voxel& cell) {
    if (cell.x != 2 || cell.y == 3) cells.List(cell);
  });
  EXPECT_EQ(Find(BakeFor(0.25, level), {{2.5, 1.5, -9}, {2.5, 1.5, 9}}).length,
            18);
}

TEST(DefaultBounds, RefuseALevelThatIsSmallerThanItsAgent) {
  EXPECT_THAT(Bake(Field(5), {.voxel_size = std::nullopt, .radii = {50}}),
              IsInvalid("--scale"));
}

}  // namespace
}  // namespace airlane
