#include "server/registry.h"

#include "engine/format/airmap.h"
#include "tests/support/matchers.h"
#include "tests/support/scenes.h"
#include "tests/support/temp_directory.h"

namespace airlane {
namespace {

using absl::StatusCode;

absl::StatusOr<NamedMap> Put(Registry& registry, const std::string& name,
                             double side) {
  return registry.PutMap(name, EncodeAirmap(*BakeIn(Vec3(side))).value(),
                         NeverInterrupt);
}

TEST(Registry, HoldsOneCopyOfEqualMaps) {
  Registry registry(nullptr, 10);
  const MapPtr map = Put(registry, "a", 10).value().map;
  EXPECT_EQ(Put(registry, "b", 10).value().map, map);
  EXPECT_EQ(
      &registry.CreateWorld("w", "b", false).value()->world.snapshot()->map(),
      map.get());
}

TEST(Registry, AWorldKeepsTheMapItWasMadeWith) {
  Registry registry(nullptr, 10);
  ASSERT_THAT(Put(registry, "m", 10), IsOk());
  ASSERT_THAT(registry.CreateWorld("old", "m", false), IsOk());
  ASSERT_THAT(Put(registry, "m", 20), IsOk());
  EXPECT_EQ(registry.FindWorld("old").value()->map.map->grid().bounds().hi.x,
            10);
  EXPECT_EQ(registry.CreateWorld("new", "m", false)
                .value()
                ->map.map->grid()
                .bounds()
                .hi.x,
            20);
  EXPECT_THAT(registry.DeleteMap("m"),
              Fails(StatusCode::kFailedPrecondition, "in use by world"));
}

TEST(Registry, LimitsWorldsAndGivesEachItsOwnEpoch) {
  Registry registry(nullptr, 1);
  ASSERT_THAT(Put(registry, "m", 10), IsOk());
  const uint64_t epoch = registry.CreateWorld("w", "m", false).value()->epoch;
  EXPECT_THAT(registry.CreateWorld("x", "m", false),
              Fails(StatusCode::kResourceExhausted, "--max-worlds"));
  ASSERT_THAT(registry.DeleteWorld("w"), IsOk());
  EXPECT_NE(registry.CreateWorld("w", "m", false).value()->epoch, epoch);
}

TEST(Registry, RestoresItsMapsAndLeavesABadFileAlone) {
  const TempDirectory root;
  {
    Registry registry(DataDirectory::Open(root / "data").value(), 10);
    ASSERT_THAT(Put(registry, "kept", 10), IsOk());
    ASSERT_THAT(Put(registry, "deleted", 20), IsOk());
    ASSERT_THAT(registry.DeleteMap("deleted"), IsOk());
    EXPECT_THAT(registry.PutMap("kept", "rubbish", NeverInterrupt),
                IsInvalid("not an .airmap"));
    EXPECT_THAT(Put(registry, "../escape", 10), IsInvalid("map name"));
    EXPECT_THAT(DataDirectory::Open(root / "data"),
                Fails(StatusCode::kFailedPrecondition, "another server"));
  }
  const std::string bad = root.Write("data/maps/bad.airmap", "rubbish");
  const std::string partial =
      root.Write("data/maps/cut.airmap.1.0.partial", "half");

  const Registry registry(DataDirectory::Open(root / "data").value(), 10);
  ASSERT_EQ(registry.ListMaps().size(), 1);
  EXPECT_EQ(registry.FindMap("kept").value().map->grid().bounds().hi.x, 10);
  EXPECT_TRUE(std::filesystem::exists(bad));
  EXPECT_FALSE(std::filesystem::exists(partial));
}

TEST(Registry, DoesNotServeAMapThatItCouldNotStore) {
  const TempDirectory root;
  Registry registry(DataDirectory::Open(root / "data").value(), 10);
  std::filesystem::remove(root / "data/maps");
  EXPECT_THAT(Put(registry, "m", 10),
              Fails(StatusCode::kInternal, "cannot write"));
  EXPECT_THAT(registry.FindMap("m"), Fails(StatusCode::kNotFound, "m"));
}

TEST(DataDirectory, RefusesAnUnknownFormat) {
  const TempDirectory root;
  root.Write("FORMAT", "airlane-data 2\n");
  EXPECT_THAT(DataDirectory::Open(root / ""),
              Fails(StatusCode::kFailedPrecondition, "airlane-data 2"));
}

}  // namespace
}  // namespace airlane
