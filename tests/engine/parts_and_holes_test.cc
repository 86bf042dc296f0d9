// Worlds of parts, holes and tiles, against one bake of the same geometry.

#include "engine/flight/path_tracker.h"
#include "engine/flight/route_check.h"
#include "engine/spatial/surveyor.h"
#include "tests/support/altered.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"

namespace airlane {
namespace {

// What is left of `box` without `cut`.
std::vector<Aabb> Without(Aabb box, const Aabb& cut) {
  if (!box.Touches(cut)) return {box};
  std::vector<Aabb> left;
  for (int axis = 0; axis < 3; ++axis) {
    if (box.lo[axis] < cut.lo[axis]) {
      left.push_back(box);
      box.lo[axis] = left.back().hi[axis] = cut.lo[axis];
    }
    if (box.hi[axis] > cut.hi[axis]) {
      left.push_back(box);
      box.hi[axis] = left.back().lo[axis] = cut.hi[axis];
    }
  }
  return left;
}

class AlteredWorlds : public SeededTest {
 protected:
  static constexpr Aabb kBounds{Vec3(0), Vec3(64, 40, 64)};

  Aabb RandomSlab() {
    Aabb slab{PointIn({Vec3(-30), Vec3(20)}), PointIn({Vec3(40), Vec3(90)})};
    const int axis = UniformInt(0, 2);
    slab.lo[axis] = Uniform(8, kBounds.hi[axis] - 8);
    slab.hi[axis] = slab.lo[axis] + Uniform(0.3, 4);
    return slab;
  }

  Level RandomClutter(const Aabb& within, int count) {
    Level level;
    for (int i = 0; i < count; ++i) {
      const Vec3 corner = PointIn(within);
      if (Chance(0.5)) {
        AddQuad(level, corner, PointIn({Vec3(-12), Vec3(12)}),
                PointIn({Vec3(-12), Vec3(12)}));
      } else {
        level.solids.push_back(
            Solid::Create(RandomShape(UniformInt(0, 3), 24), RandomPose(within))
                .value());
      }
    }
    return level;
  }

  // `twin` is one bake of what the world should hold.
  void ExpectLike(const World& world, const Level& twin) {
    BakeOptions roomy = options_;
    roomy.radii = {radius_, radius_ + 2};
    const MapPtr baked = Bake(twin, roomy).value();
    const Oracle oracle(twin, kBounds);
    Pathfinder pathfinder;
    double lengths = 0;
    double twin_lengths = 0;
    for (int i = 0; i < 120; ++i) {
      SCOPED_TRACE(i);
      PathRequest request{.start = PointIn(kBounds),
                          .goal = PointIn(kBounds),
                          .radius = radius_,
                          .snap_distance = 0};
      const Path path = pathfinder.Find(*world.snapshot(), request);
      const Path expected = Find(baked, request);
      if (path.status == PathStatus::kComplete) {
        ASSERT_TRUE(oracle.IsFlyable(path.points, radius_));
        EXPECT_EQ(CheckRoute(*world.snapshot(), {path.points, radius_}).value(),
                  std::nullopt);
        lengths += expected.points.empty() ? 0 : path.length;
        twin_lengths += expected.length;
      } else {
        request.radius = radius_ + 2;
        ASSERT_NE(Find(baked, request).status, PathStatus::kComplete)
            << path.message;
      }
    }
    EXPECT_NEAR(lengths / twin_lengths, 1, 0.02);
  }

  const double radius_ = Uniform(0.2, 1.5);
  const BakeOptions options_{
      .radii = {radius_}, .bounds = kBounds, .threads = 1};
};

TEST_P(AlteredWorlds, PartsAndHolesAreLikeOneBake) {
  std::vector<Aabb> slabs = {RandomSlab(), RandomSlab(), RandomSlab()};
  Level level;
  for (const Aabb& slab : slabs) {
    level.solids.push_back(BoxBetween(slab.lo, slab.hi));
  }
  const MapPtr map = Bake(level, options_).value();
  World world(map);
  std::vector<Edit> undo;
  for (int i = 0; i < 5; ++i) {
    const Vec3 center =
        PointIn(slabs[static_cast<size_t>(i) % 3].Clipped(kBounds));
    const Vec3 size = PointIn({Vec3(4), Vec3(14)});
    ASSERT_THAT(world.Apply(AddHole{std::to_string(i), Cuboid{size}, {center}}),
                IsOk());
    undo.emplace_back(RemoveHole{std::to_string(i)});
  }
  for (const Hole* hole :
       world.snapshot()->alterations().holes.SortedByName()) {
    for (const Aabb& slab : std::exchange(slabs, {})) {
      std::ranges::copy(Without(slab, hole->bounds()),
                        std::back_inserter(slabs));
    }
  }
  Level twin;
  for (const Aabb& slab : slabs) {
    twin.solids.push_back(BoxBetween(slab.lo, slab.hi));
  }
  ExpectLike(world, twin);

  // A hole would cut a still part too, so those are placed away from the holes.
  const Level prefab = RandomClutter({Vec3(-4), Vec3(4)}, 3);
  const MapPtr part =
      Bake(prefab, {.radii = {radius_}, .padding = 6, .threads = 1}).value();
  for (int i = 0; i < 4; ++i) {
    const Pose pose = RandomPose(kBounds);
    bool moving = Chance(0.3);
    world.snapshot()->alterations().holes.ForEachIn(
        RigidFrame(pose).ToWorld(part->level_bounds()),
        [&](const Hole&) { moving = true; });
    ASSERT_THAT(
        world.Apply(PartOf(std::to_string(i), part, pose, moving && i < 2)),
        IsOk());
    if (moving && i >= 2) {
      ASSERT_THAT(world.Apply(MovePart{std::to_string(i), pose.position}),
                  IsOk());
    }
    undo.emplace_back(RemovePart{std::to_string(i)});
    AddPlaced(twin, prefab, pose);
  }
  ExpectLike(world, twin);

  ASSERT_THAT(world.Apply(undo), IsOk());
  EXPECT_EQ(BoxesOf(world.snapshot()->view(0).tree()),
            BoxesOf(map->layers()[0].tree()));
}

TEST_P(AlteredWorlds, StillPartsAreLikeOneBakeAndDoNotDependOnTheirOrder) {
  Level twin = RandomClutter(kBounds, 6);
  const MapPtr map = Bake(twin, options_).value();
  const Level prefab = RandomClutter({Vec3(-5), Vec3(5)}, 4);
  const MapPtr part = Bake(prefab, {.voxel_size = 2, .threads = 1}).value();
  World world(map);
  for (int i = 0; i < 6; ++i) {
    const Pose pose = RandomPose(kBounds);
    ASSERT_THAT(world.Apply(PartOf(std::to_string(i), part, pose)), IsOk());
    AddPlaced(twin, prefab, pose);
  }
  ExpectLike(world, twin);

  ASSERT_THAT(world.Apply(AddHole{"a", Sphere{9}, RandomPose(kBounds)}),
              IsOk());
  ASSERT_THAT(world.Apply(RandomObstacle("rock", kBounds)), IsOk());
  ASSERT_THAT(world.Apply(AddHole{"b", Capsule{5, 30}, RandomPose(kBounds)}),
              IsOk());
  ASSERT_THAT(world.Apply(RemovePart{"2"}), IsOk());
  World restored(map);
  ASSERT_THAT(restored.Apply(EditsToRestore(world.snapshot()->contents())),
              IsOk());
  EXPECT_EQ(BoxesOf(restored.snapshot()->view(0).tree()),
            BoxesOf(world.snapshot()->view(0).tree()));
}

TEST_P(AlteredWorlds, TilesAreLikeOneBake) {
  Level level = RandomClutter(kBounds, 25);
  const Aabb slab = RandomSlab();
  level.solids.push_back(BoxBetween(slab.lo, slab.hi));
  const TiledLevel tiled(level, options_, 16);
  World world(tiled.frame);
  for (const MapTile& tile : tiled.frame->tiling().tiles()) {
    ASSERT_THAT(world.Apply(tiled.Load(tile.name)), IsOk());
  }
  ExpectLike(world, level);
}

AIRLANE_RUN_WITH_SEEDS(AlteredWorlds, 8);

TEST(Tiles, ARouteStopsAtATileThatIsNotLoaded) {
  const TiledLevel tiled(StripLevel(), StripOptions(), 32);
  World world(tiled.frame);
  const PathRequest across{.start = {4, 8, 16}, .goal = {124, 8, 16}};
  EXPECT_EQ(Find(world, across).message,
            "the start is in tile-0-0, which is not loaded");
  ASSERT_THAT(world.Apply(tiled.Load("tile-0-0")), IsOk());
  ASSERT_THAT(world.Apply(tiled.Load("tile-3-0")), IsOk());
  Pathfinder pathfinder;
  EXPECT_NEAR(Surveyor(*world.snapshot(), pathfinder)
                  .Answer(Cast{across.start, across.goal})
                  ->hit.value()
                  .distance,
              28, 1e-6);
  for (const auto& [tile, edge] :
       {std::pair("tile-1-0", 32), {"tile-2-0", 64}}) {
    const Path path = Find(world, across);
    ASSERT_EQ(path.status, PathStatus::kPartial);
    EXPECT_EQ(path.failure,
              (Failure{.cause = Failure::Cause::kTile, .name = tile}));
    EXPECT_NEAR(path.points.back().x, edge, 1);
    ASSERT_THAT(world.Apply(tiled.Load(tile)), IsOk());
  }
  const Path path = Find(world, across);
  EXPECT_NEAR(path.length,
              Find(Bake(StripLevel(), StripOptions()).value(), across).length,
              0.01);

  PathTracker tracker(world.snapshot());
  EXPECT_EQ(tracker.Track(1, {path.points}, *world.snapshot()), std::nullopt);
  ASSERT_THAT(world.Apply(RemovePart{"tile-2-0"}), IsOk());
  EXPECT_EQ(tracker.Advance(world.snapshot()).size(), 1);
  EXPECT_THAT(world.Apply(MovePart{"tile-0-0", Vec3(1)}),
              IsInvalid("a tile cannot be moved"));
  EXPECT_THAT(world.Apply(PartOf("tile-2-0", TwoRooms(), {})),
              IsInvalid("is not that tile"));
}

TEST(Tiles, OnlyThoseThatChangedAreBakedAgain) {
  const TiledLevel tiled(StripLevel(), StripOptions(), 32);
  EXPECT_EQ(tiled.counts.baked, 4);
  Level level = StripLevel();
  level.solids.push_back(BoxBetween(Vec3(10), Vec3(12)));
  const TileCounts again =
      BakeTiles(level, StripOptions(), 32, tiled.path).value();
  EXPECT_EQ(std::pair(again.baked, again.kept),
            std::pair(size_t{1}, size_t{3}));
  const std::filesystem::directory_iterator files(
      TileFileOf(tiled.path, "").parent_path());
  EXPECT_EQ(std::distance(begin(files), end(files)), 4);
}

// The cellar's only door opens under the ground, two tiles from the gap that
// leads there.
TEST(Tiles, ARouteUnderTheGroundIsKept) {
  Level level;
  const auto floor = [&](double from, double to, double y) {
    AddQuad(level, {from, y, 0}, {0, 0, 32}, {to - from, 0, 0});
  };
  floor(0, 8, 16);
  floor(16, 128, 16);
  floor(100, 128, 4);
  const BakeOptions options{.radii = {0.5}};
  const PathRequest down{.start = {50, 20, 16}, .goal = {110, 8, 16}};
  ASSERT_EQ(Find(Bake(level, options).value(), down).status,
            PathStatus::kComplete);
  const TiledLevel tiled(level, options, 32);
  World world(tiled.frame);
  for (const MapTile& tile : tiled.frame->tiling().tiles()) {
    ASSERT_THAT(world.Apply(tiled.Load(tile.name)), IsOk());
  }
  EXPECT_EQ(Find(world, down).status, PathStatus::kComplete);
}

TEST(Holes, CastsAndWalkersSeeThemAndHiddenObjects) {
  Level level;
  AddBoxMesh(level, {0, 0, 0}, {40, 1, 20});
  AddBoxMesh(level, {19, 1, 0}, {20, 12, 20});
  level.objects.push_back({"the wall", {12, 12}});
  const MapPtr baked = Bake(level, {.voxel_size = 0.25,
                                    .radii = {0.4},
                                    .walkers = {{0.4, 1.8, 0.4}},
                                    .bounds = Aabb{Vec3(0), {40, 12, 20}}})
                           .value();
  World world(DecodeAirmap(EncodeAirmap(*baked).value()).value());
  const PathRequest walk{.start = {5, 1, 10},
                         .goal = {35, 1, 10},
                         .locomotion = Locomotion::kWalk};
  Pathfinder pathfinder;
  const auto expect_open = [&](bool is_open) {
    EXPECT_EQ(Find(world, walk).status,
              is_open ? PathStatus::kComplete : PathStatus::kUnreachable);
    EXPECT_EQ(Surveyor(*world.snapshot(), pathfinder)
                  .Answer(Cast{{5, 2, 10}, {35, 2, 10}})
                  ->hit.has_value(),
              !is_open);
  };
  expect_open(false);
  for (const AddHole& hole :
       {AddHole{"gap", Cuboid{{4, 3, 3}}, {{19.5, 2.55, 10}}},
        AddHole{.name = "gap", .object = "the wall"}}) {
    ASSERT_THAT(world.Apply(hole), IsOk());
    expect_open(true);
    ASSERT_THAT(world.Apply(RemoveHole{"gap"}), IsOk());
    expect_open(false);
  }
  ASSERT_THAT(world.Apply(AddHole{.name = "gap", .object = "the wall"}),
              IsOk());
  ASSERT_THAT(world.Apply(AddHole{"pit", Cuboid{{4, 4, 30}}, {{12, 0, 10}}}),
              IsOk());
  EXPECT_EQ(Find(world, walk).status, PathStatus::kUnreachable);
  EXPECT_THAT(world.Apply(AddHole{.name = "x", .object = "wall"}),
              Fails(absl::StatusCode::kNotFound, "no object named"));
  EXPECT_THAT(world.Apply(AddHole{"x"}), IsInvalid("either a shape or"));
}

TEST(Holes, AVoxelLevelLosesTheCellsThatAreWhollyInside) {
  Level level;
  VoxelModel& cells = AddVoxels(level);
  cells.size = Voxel(32);
  ForEachVoxel(VoxelBox{{15, 0, 0}, {17, 32, 32}}, 1,
               [&](const Voxel& cell) { cells.List(cell); });
  World world(Bake(level, {}).value());
  ASSERT_THAT(world.Apply(AddHole{"gap", Cuboid{Vec3(3)}, {Vec3(16)}}), IsOk());
  const Path path = Find(world, {.start = {5, 10, 16}, .goal = {27, 10, 16}});
  ASSERT_EQ(path.status, PathStatus::kComplete);
  EXPECT_NEAR(path.points[1].y, 15, 0.01);
}

TEST(Ships, APathLeadsInThroughTheHatchAndNothingIsRebuilt) {
  const MapPtr ship =
      Bake(ShipLevel(), {.voxel_size = 0.5, .radii = {0.5}}).value();
  const Aabb sky{Vec3(-100), Vec3(100)};
  World world(
      Bake({}, {.voxel_size = 0.5, .radii = {0.5}, .bounds = sky}).value());
  ASSERT_THAT(world.Apply(PartOf("ship", ship, {}, true)), IsOk());
  const Pose pose{{3, 4, 5}, {0.1, 0.5, 0.2, 0.8}};
  EXPECT_EQ(world.Apply(MovePart{"ship", pose.position, pose.rotation})
                .value()
                .rebuilt_chunks,
            0);
  Level twin;
  AddPlaced(twin, ShipLevel(), pose);
  const RigidFrame frame(pose);
  PathRequest request{.start = frame.ToWorld(Vec3(0, 10, -50)),
                      .goal = frame.ToWorld(Vec3(20, 0, -4))};
  for (const double margin : {0.0, 0.5}) {
    request.margin = margin;
    const Path path = Find(world, request);
    ASSERT_EQ(path.status, PathStatus::kComplete);
    EXPECT_TRUE(Oracle(twin, sky).IsFlyable(path.points, 0.5));
    EXPECT_LT(path.length, 130);
  }
  const std::vector<Path> group =
      Pathfinder()
          .FindGroup(*world.snapshot(), {{request.start, Vec3(80)}, request})
          .value();
  for (const Path& path : group) {
    EXPECT_TRUE(Oracle(twin, sky).IsFlyable(path.points, 0.5));
  }

  PathTracker tracker(world.snapshot());
  EXPECT_EQ(tracker.Track(1, {{{-90, 60, 0}, {90, 60, 0}}}, *world.snapshot()),
            std::nullopt);
  ASSERT_THAT(world.Apply(MovePart{"ship", {0, 60, 0}}), IsOk());
  EXPECT_EQ(tracker.Advance(world.snapshot()).size(), 1);
}

}  // namespace
}  // namespace airlane
