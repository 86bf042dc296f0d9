// Levels and parts for the tests of parts, holes, links and tiles.
#pragma once

#include "engine/format/airmap.h"
#include "engine/format/file.h"
#include "engine/format/tile_files.h"
#include "engine/geometry/rigid_frame.h"
#include "tests/support/scenes.h"
#include "tests/support/temp_directory.h"

namespace airlane {

inline AddPart PartOf(const std::string& name, const MapPtr& map,
                      const Pose& pose, bool moving = false) {
  return {.name = name, .pose = pose, .moving = moving, .baked = map};
}

// Adds the geometry of `part` at that pose.
inline void AddPlaced(Level& level, const Level& part, const Pose& pose) {
  const RigidFrame frame(pose);
  for (const Triangle& triangle : part.triangles) {
    level.triangles.push_back(frame.ToWorld(triangle));
  }
  for (const Solid& solid : part.solids) {
    level.solids.push_back(
        Solid::Create(solid.shape(), frame.ToWorld(solid.pose())).value());
  }
}

// A hollow hull, 60 by 12 by 16, round the origin. It has a hatch 4 wide in its
// +z side at x = -20, and a bulkhead at x = 0 with a gap along that side.
inline Level ShipLevel() {
  Level ship;
  const auto wall = [&](const Vec3& lo, const Vec3& hi) {
    AddBoxMesh(ship, lo, hi);
  };
  wall({-30, -6, -8}, {30, -5.7, 8});
  wall({-30, 5.7, -8}, {30, 6, 8});
  wall({-30, -6, -8}, {-29.7, 6, 8});
  wall({29.7, -6, -8}, {30, 6, 8});
  wall({-30, -6, -8}, {30, 6, -7.7});
  wall({-30, -6, 7.7}, {-22, 6, 8});
  wall({-18, -6, 7.7}, {30, 6, 8});
  wall({-22, -6, 7.7}, {-18, -2, 8});
  wall({-22, 2, 7.7}, {-18, 6, 8});
  wall({0, -6, -8}, {0.3, 6, 3});
  return ship;
}

// A level's tiles on disk, and the edits that load them.
class TiledLevel {
 public:
  TiledLevel(const Level& level, const BakeOptions& options, double tile_size)
      : counts(BakeTiles(level, options, tile_size, path).value()),
        frame(Read(path)) {}

  AddPart Load(const std::string& tile) const {
    return PartOf(
        tile, Read(TileFileOf(path, frame->tiling().Find(tile)->content_hash)),
        {});
  }

  const TempDirectory folder;
  const std::string path = folder / "level.airmap";
  const TileCounts counts;
  const MapPtr frame;

 private:
  static MapPtr Read(const std::filesystem::path& file) {
    return DecodeAirmap(ReadFile(file).value()).value();
  }
};

// Four tiles in a row along x, each 32 wide, with a pillar on the middle seam.
inline Level StripLevel() {
  Level level;
  level.solids.push_back(BoxBetween({60, 0, 8}, {68, 16, 24}));
  return level;
}
inline BakeOptions StripOptions() {
  return {.radii = {0.5}, .bounds = Aabb{Vec3(0), {128, 16, 32}}};
}

}  // namespace airlane
