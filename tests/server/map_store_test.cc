#include "engine/runtime/worlds/map_store.h"

#include <cstring>

#include "server/store/data_directory.h"
#include "tests/support/matchers.h"
#include "tests/support/scenes.h"
#include "tests/support/temp_directory.h"

namespace airlane {
namespace {

using absl::StatusCode;

constexpr size_t kAmple = size_t{1} << 30;

// Maps from 9 to 16 across differ, but take the same memory.
absl::StatusOr<MapInfo> Put(MapStore& maps, const std::string& name,
                            double side) {
  return maps.Put(name, EncodeAirmap(*BakeIn(Vec3(side))).value(),
                  NeverInterrupt);
}

std::string Loaded(const MapStore& maps) {
  std::string names;
  for (const MapInfo& map : maps.List()) {
    names += map.memory_bytes > 0 ? map.name : "";
  }
  return names;
}

TEST(MapStore, HoldsOneCopyOfEqualMaps) {
  MapStore maps(nullptr, kAmple);
  ASSERT_THAT(Put(maps, "a", 10), IsOk());
  ASSERT_THAT(Put(maps, "b", 10), IsOk());
  EXPECT_EQ(maps.Load("a").value().map, maps.Load("b").value().map);
}

TEST(MapStore, UnloadsTheLeastRecentlyUsedButNeverOneInUse) {
  const size_t each = BakeIn(Vec3(10))->MemoryBytes();
  MapStore maps(nullptr, each * 5 / 2);
  ASSERT_THAT(Put(maps, "a", 10), IsOk());
  ASSERT_THAT(Put(maps, "b", 11), IsOk());
  ASSERT_THAT(maps.Load("a"), IsOk());
  ASSERT_THAT(Put(maps, "c", 12), IsOk());
  EXPECT_EQ(Loaded(maps), "ac");

  const LoadedMap a = maps.Load("a").value();
  ASSERT_THAT(maps.Load("c"), IsOk());
  LoadedMap b = maps.Load("b").value();
  EXPECT_EQ(b.map->grid().bounds().hi.x, 11);
  EXPECT_EQ(Loaded(maps), "ab");
  EXPECT_THAT(maps.Load("c"),
              Fails(StatusCode::kResourceExhausted, "--map-memory"));

  // A replaced map counts for as long as it is held, and no longer.
  EXPECT_EQ(Put(maps, "b", 13).value().memory_bytes, 0);
  const std::weak_ptr<const Map> old = std::exchange(b.map, nullptr);
  EXPECT_TRUE(old.expired());
  EXPECT_EQ(maps.Load("b").value().map->grid().bounds().hi.x, 13);

  EXPECT_THAT(
      maps.Put("big", EncodeAirmap(*TwoRooms()).value(), NeverInterrupt),
      Fails(StatusCode::kResourceExhausted, "--map-memory"));
}

TEST(MapStore, RestoresItsMapsLazilyAndLeavesABadFileAlone) {
  const TempDirectory root;
  {
    MapStore maps(DataDirectory::Open(root / "data").value(), kAmple);
    for (const char* name : {"kept", "spoilt", "deleted"}) {
      ASSERT_THAT(Put(maps, name, static_cast<double>(6 + std::strlen(name))),
                  IsOk());
    }
    ASSERT_THAT(maps.Delete("deleted"), IsOk());
    EXPECT_THAT(maps.Put("kept", "rubbish", NeverInterrupt),
                IsInvalid("not an .airmap"));
    EXPECT_THAT(Put(maps, "../escape", 10), IsInvalid("map name"));
    EXPECT_THAT(DataDirectory::Open(root / "data"),
                Fails(StatusCode::kFailedPrecondition, "another server"));
  }
  const std::string bad = root.Write("data/maps/bad.airmap", "rubbish");
  const std::string partial =
      root.Write("data/maps/cut.airmap.1.0.partial", "half");

  MapStore maps(DataDirectory::Open(root / "data").value(), kAmple);
  EXPECT_EQ(maps.List().size(), 2);
  EXPECT_EQ(maps.Find("kept").value().bounds.hi.x, 10);
  EXPECT_EQ(Loaded(maps), "");
  EXPECT_EQ(maps.Load("kept").value().map->grid().bounds().hi.x, 10);
  EXPECT_EQ(Loaded(maps), "kept");
  EXPECT_TRUE(std::filesystem::exists(bad));
  EXPECT_FALSE(std::filesystem::exists(partial));

  root.Write("data/maps/spoilt.airmap", "rubbish");
  EXPECT_THAT(maps.Load("spoilt"),
              Fails(StatusCode::kInternal, "upload it again"));
}

TEST(MapStore, DoesNotServeAMapThatItCouldNotStore) {
  const TempDirectory root;
  MapStore maps(DataDirectory::Open(root / "data").value(), kAmple);
  std::filesystem::remove(root / "data/maps");
  EXPECT_THAT(Put(maps, "m", 10), Fails(StatusCode::kInternal, "cannot write"));
  EXPECT_THAT(maps.Find("m"), Fails(StatusCode::kNotFound, "m"));
}

TEST(DataDirectory, RefusesAnUnknownFormat) {
  const TempDirectory root;
  root.Write("FORMAT", "airlane-data 2\n");
  EXPECT_THAT(DataDirectory::Open(root / ""),
              Fails(StatusCode::kFailedPrecondition, "airlane-data 2"));
}

}  // namespace
}  // namespace airlane
