#include "engine/format/airmap.h"

#include <filesystem>

#include "engine/format/bytes.h"
#include "engine/format/container.h"
#include "engine/format/file.h"
#include "engine/search/pathfinder.h"
#include "tests/support/folders.h"
#include "tests/support/matchers.h"
#include "tests/support/scenes.h"
#include "tests/support/temp_directory.h"

namespace airlane {
namespace {

// Written by format version 1, with every kind of section. It must always open.
std::string VersionOneFile() {
  return ReadFile(SourcePath("tests/engine/version1.airmap")).value();
}

std::vector<Section> VersionOneSections() {
  Allowance allowance(1 << 20);
  return UnpackSections(VersionOneFile(), allowance).value();
}

TEST(Airmap, OpensVersionOneWhole) {
  const MapPtr map = DecodeAirmap(VersionOneFile()).value();
  EXPECT_EQ(map->grid().bounds(), (Aabb{{-1.5, 0, 0}, {40, 20, 20.25}}));
  EXPECT_EQ(map->grid().voxel_size(), 0.5);
  const Level& level = map->level();
  EXPECT_EQ(level.up, UpAxis::kZ);
  EXPECT_EQ(level.triangle_error, 0.001);
  EXPECT_THAT(level.triangles,
              testing::ElementsAre(Triangle{
                  {Vec3(10, 0, 0), Vec3(10, 15, 0), Vec3(10, 0, 15)}}));
  ASSERT_EQ(level.solids.size(), 2);
  EXPECT_EQ(level.solids[0].shape(), Shape(Sphere{3}));
  EXPECT_EQ(level.solids[1].shape(), Shape(Cuboid{{2, 4, 6}}));
  EXPECT_EQ(level.solids[1].pose(), (Pose{{30, 10, 10}, {0, 0.6, 0, 0.8}}));
  EXPECT_TRUE(level.voxels->IsSolid({1, 2, 3}));

  ASSERT_EQ(map->layers().size(), 2);
  EXPECT_EQ(map->layers()[1].radius(), 1);
  const auto status_at = [&](const Vec3& goal, double radius) {
    return Pathfinder()
        .Find(Snapshot(map), {{5, 15, 15}, goal, radius, /*snap_distance=*/0})
        .status;
  };
  for (const Vec3& solid : {Vec3(10, 3, 3), Vec3(20, 10, 10), Vec3(30, 10, 10),
                            Vec3(1.5, 2.5, 3.5)}) {
    EXPECT_EQ(status_at(solid, 0), PathStatus::kGoalBlocked);
  }
  EXPECT_EQ(status_at({23.8, 10.2, 10.2}, 0), PathStatus::kComplete);
  EXPECT_EQ(status_at({23.8, 10.2, 10.2}, 1), PathStatus::kGoalBlocked);
}

TEST(Airmap, RefusesEveryCutAndEveryChangedByte) {
  const std::string file = VersionOneFile();
  for (size_t i = 1; i < file.size(); ++i) {
    ASSERT_THAT(DecodeAirmap(file.substr(0, i), 1, 1 << 30),
                IsInvalid("truncated"));
    std::string changed = file;
    changed[i] ^= 0x10;
    ASSERT_THAT(DecodeAirmap(changed, 1, 1 << 30), IsInvalid(".airmap"));
  }
  EXPECT_THAT(DecodeAirmap(""), IsInvalid("empty"));
  EXPECT_THAT(DecodeAirmap(file + "x"), IsInvalid("longer"));
  EXPECT_THAT(DecodeAirmap("voxel 1 1 1\n"), IsInvalid("not an .airmap"));
  EXPECT_THAT(DecodeAirmap(file, 1, 4096),
              Fails(absl::StatusCode::kResourceExhausted, "memory"));
}

TEST(Airmap, SkipsOnlyTheUnknownSectionsThatAreOptional) {
  std::vector<Section> sections = VersionOneSections();
  sections.push_back({"note", 7, "anything"});
  EXPECT_THAT(DecodeAirmap(PackSections(sections).value()), IsOk());
  sections.back().tag = "NOTE";
  EXPECT_THAT(DecodeAirmap(PackSections(sections).value()),
              IsInvalid("newer Airlane"));
}

// Each is a few kilobytes on disk, and would take over 64 MB.
TEST(Airmap, RefusesWhatWouldSwellInMemory) {
  ChunkVoxels chequer;
  ForEachVoxel(Cube().voxels(), 1, [&](const Voxel& cell) {
    if ((cell.x + cell.y + cell.z) % 2 == 0) chequer.Set(cell);
  });
  ByteWriter chunks;
  chunks.Put(0.0);
  chunks.Put<uint64_t>(5000);
  for (int i = 0; i < 5000; ++i) chunks.Put(chequer);
  chunks.Put<uint8_t>(1);

  ByteWriter spheres;
  spheres.Put<uint64_t>(150'000);
  for (int i = 0; i < 150'000; ++i) {
    spheres.Put(Pose());
    spheres.Put<uint8_t>(1);
    spheres.Put(1.0);
  }

  for (const Section& bomb :
       {Section{"LAYR", 1, chunks.bytes()}, Section{"SOLI", 1, spheres.bytes()},
        Section{"TRIS", 1, std::string(size_t{40} << 20, '\0')}}) {
    const std::string file =
        PackSections(std::vector{VersionOneSections().front(), bomb}).value();
    EXPECT_LT(file.size(), 10'000);
    EXPECT_THAT(DecodeAirmap(file, 1, size_t{48} << 20),
                Fails(absl::StatusCode::kResourceExhausted, "memory"))
        << bomb.tag;
  }
}

TEST(Airmap, RefusesAChunkOfCellsThatIsNotAligned) {
  Level level;
  VoxelModel& cells = AddVoxels(level);
  cells.size = Voxel(16);
  cells.List(Voxel(3));
  Allowance allowance(1 << 20);
  std::vector<Section> sections =
      UnpackSections(EncodeAirmap(*Bake(level, {}).value()).value(), allowance)
          .value();
  for (Section& section : sections) {
    // The last chunk's key comes just before its cells.
    if (section.tag == "VOXL") {
      section.payload[section.payload.size() - sizeof(ChunkVoxels) - 8] = 1;
    }
  }
  EXPECT_THAT(DecodeAirmap(PackSections(sections).value()),
              IsInvalid("not aligned"));
}

TEST(Airmap, StopsDecodingWhenInterrupted) {
  EXPECT_THAT(DecodeAirmap(VersionOneFile(), 1, 1 << 30, [] { return true; }),
              Fails(absl::StatusCode::kCancelled, ""));
}

class DamagedAirmap : public SeededTest {};

// The checksum is right, so the damage reaches the readers of the sections.
TEST_P(DamagedAirmap, IsRefusedOrSafeToSearch) {
  int refused = 0;
  for (int i = 0; i < 100; ++i) {
    std::vector<Section> sections = VersionOneSections();
    std::string& payload =
        sections[static_cast<size_t>(
                     UniformInt(0, static_cast<int>(sections.size()) - 1))]
            .payload;
    const int last = static_cast<int>(payload.size()) - 1;
    const int near_edge = UniformInt(0, std::min(last, 80));
    const auto at =
        static_cast<size_t>(Chance(0.5) ? near_edge : last - near_edge);
    payload[at] = static_cast<char>(UniformInt(0, 255));
    if (Chance(0.1)) payload.resize(at);

    const auto map = DecodeAirmap(PackSections(sections).value(), 1, 1 << 26);
    if (map.ok()) {
      EXPECT_NE(Pathfinder().Find(Snapshot(*map), RandomRequest(**map)).status,
                PathStatus::kInvalid);
    } else {
      EXPECT_THAT(std::string(map.status().message()),
                  testing::HasSubstr(".airmap"));
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
}

AIRLANE_RUN_WITH_SEEDS(DamagedAirmap, 4);

TEST(File, AFailedWriteLeavesNothingBehind) {
  const TempDirectory directory;
  std::filesystem::create_directory(directory / "taken");
  EXPECT_THAT(WriteFileAtomically(directory / "taken", "bytes"),
              Fails(absl::StatusCode::kFailedPrecondition, "Is a directory"));
  EXPECT_EQ(
      std::distance(std::filesystem::directory_iterator(directory / ""), {}),
      1);
}

}  // namespace
}  // namespace airlane
