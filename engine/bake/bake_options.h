// The settings of Bake(). docs/baking.md explains how to choose them.
//
//   BakeOptions options{.voxel_size = 0.25, .radii = {0.5, 2}};
//   options.progress = [](double done) { std::printf("%.2f\n", done); };
//
// Bake() calls the callbacks on its own threads or on the caller's.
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
  // With volumes, this is the default for those that set no size. If it is
  // absent, the bake chooses a size to suit the radii, and adds volumes of its
  // own to a very large level.
  std::optional<double> voxel_size = 1;

  // The agent radii. One layer is baked for each.
  std::vector<double> radii = {0};

  // The sizes of walking agents. With any, the map also gets surfaces:
  // footholds, and walkable ground for each walker.
  std::vector<Walker> walkers{};

  // Where agents may fly. By default, a level on open ground gets sky above it,
  // and no space under or beside it; docs/baking.md has the other cases. With
  // explicit bounds, the space under the ground stays free.
  std::optional<Aabb> bounds{};

  // Widens the default bounds of a level without volumes: on every side, but
  // not under open ground.
  double padding = 0;

  // Volumes with their own voxel sizes. By default, the voxels of a free gap
  // are four times the size of the coarsest volume's.
  VolumePlan plan{};

  // The objects, as ranges of the level's triangles, whose closed meshes are
  // solid inside. Otherwise only surfaces block. The ranges must be in order,
  // and must not overlap.
  std::vector<TriangleRange> filled{};

  // Points in the playable space. If there are any, all space that cannot be
  // reached from one of them is blocked.
  std::vector<Vec3> seeds{};

  // The map is the same for any number of threads.
  int threads = UsableCores();

  // A bake that would need more is refused with RESOURCE_EXHAUSTED.
  size_t memory_limit_bytes = UsableMemoryBytes();

  // Called with the fraction of the work that is done, one call at a time.
  std::function<void(double)> progress{};

  // Called with a readable warning about input that may be a mistake.
  std::function<void(const std::string&)> warn{};

  // Polled often, by any of the threads. Once it returns true, which it must
  // then keep doing, the bake ends with CANCELLED.
  std::function<bool()> interrupt{};

  void Warn(const std::string& message) const {
    if (warn) warn(message);
  }
};

}  // namespace airlane
