#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/machine.h"
#include "engine/geometry/triangle.h"
#include "engine/geometry/volume.h"
#include "engine/surface/walker.h"

namespace airlane {

// Lengths are in world units.
struct BakeOptions {
  // With volumes, that of those which name none. If it is absent, the bake
  // chooses it to suit the radii, and gives a vast level volumes of its own.
  std::optional<double> voxel_size = 1;

  // One layer is baked for each.
  std::vector<double> radii = {0};

  // With any, the map also gets surfaces: footholds, and ground for each.
  std::vector<Walker> walkers{};

  // Where agents may fly. By default, open ground has sky above it and nothing
  // under or beside it; docs/baking.md has the other cases. Within bounds that
  // are given, the space under the ground stays free.
  std::optional<Aabb> bounds{};

  // A free gap's voxels are by default four times the coarsest volume's.
  VolumePlan plan{};

  // The objects, among the level's triangles, whose closed meshes are solid.
  // Otherwise only surfaces block. They must be in order.
  std::vector<TriangleRange> filled{};

  // If there are any, the space that none of them reaches is blocked.
  std::vector<Vec3> seeds{};

  // The map is the same for any number.
  int threads = UsableCores();

  // A bake that would need more is refused with RESOURCE_EXHAUSTED.
  size_t memory_limit_bytes = UsableMemoryBytes();

  // Told the share of the work that is done, one call at a time.
  std::function<void(double)> progress{};

  // Told, in a sentence for people, of what they may not have meant.
  std::function<void(const std::string&)> warn{};

  // Polled often, by any of the threads. Once it returns true, which it must
  // then keep doing, the bake ends with CANCELLED.
  std::function<bool()> interrupt{};

  void Warn(const std::string& message) const {
    if (warn) warn(message);
  }
};

}  // namespace airlane
