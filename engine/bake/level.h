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

// The static geometry of a map, in world units.
struct Level {
  std::vector<Triangle> triangles;
  std::vector<Solid> solids;
  std::shared_ptr<const VoxelModel> voxels;  // From a voxel file, or null.

  // How far the triangles may lie from where their author put them, because an
  // importer rounded them. The bake keeps that much farther away.
  double triangle_error = 0;

  // They change no coordinate. Walkers and altitude bands go by the axis.
  UpAxis up = UpAxis::kY;

  // The game engine whose coordinates these are, such as "unreal", or empty.
  std::string engine;
  Units units{};

  bool is_only_voxels() const {
    return voxels && triangles.empty() && solids.empty();
  }

  // Empty if there is no geometry.
  Aabb Bounds() const;

  // Roughly that of the triangles and solids, leaving out what is outside
  // `box`.
  double AreaWithin(const Aabb& box) const;

  // Checks what the types do not: finite corners and a sound voxel model.
  absl::Status Check() const;
};

}  // namespace airlane
