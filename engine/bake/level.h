// The static geometry that Bake() turns into a map.
//
//   Level level;
//   level.triangles.push_back({{Vec3(0, 0, 0), Vec3(0, 0, 9), Vec3(9, 0, 0)}});
//   level.solids.push_back(
//       Solid::Create(Sphere{.radius = 1}, {.position = {3, 1, 3}}).value());
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "engine/geometry/solid.h"
#include "engine/geometry/triangle.h"
#include "engine/geometry/units.h"

namespace airlane {

struct VoxelModel;

// A named piece of a level, such as a wall, which a world can switch off.
struct LevelObject {
  std::string name;  // Any text. Several objects may have the same.
  TriangleRange triangles{};
  TriangleRange solids{};  // A run of the level's solids.
};

// Coordinates are in world units. A plain value, safe to copy to any thread.
struct Level {
  std::vector<Triangle> triangles;
  std::vector<Solid> solids;
  std::shared_ptr<const VoxelModel> voxels;  // From a voxel file, or null.

  // How far the triangles may lie from where their author put them, because an
  // importer rounded them. The bake keeps that much farther away.
  double triangle_error = 0;

  // Walkers and altitude bands use this axis. Like `engine` and `units`, it is
  // only a label, and changes no coordinate.
  UpAxis up = UpAxis::kY;

  // The game engine whose coordinates these are, such as "unreal", or empty.
  std::string engine;
  Units units{};

  std::vector<LevelObject> objects{};

  bool is_only_voxels() const {
    return voxels && triangles.empty() && solids.empty();
  }

  // Empty if there is no geometry.
  Aabb Bounds() const;

  // The approximate surface area of the triangles and solids within `box`.
  double AreaWithin(const Aabb& box) const;

  // Validates the level: its size, its coordinates and its voxel model. Fails
  // with INVALID_ARGUMENT. Bake() calls it.
  absl::Status Check() const;
};

}  // namespace airlane
