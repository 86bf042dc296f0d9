// What a server says about its maps and worlds. proto/airlane/v1 documents each
// field.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "engine/bake/bake_status.h"
#include "engine/geometry/units.h"
#include "engine/geometry/up_axis.h"
#include "engine/geometry/vec.h"
#include "engine/geometry/volume.h"
#include "engine/surface/walker.h"
#include "engine/world/revision.h"

namespace airlane {

// An answer about a world, and the revision that it holds for.
template <typename T>
struct Stamped {
  T value;
  Revision revision;
};

struct MapInfo {
  std::string name;
  std::string content_hash;
  Aabb bounds;
  double voxel_size = 0;
  std::vector<double> radii;
  UpAxis up = UpAxis::kY;
  uint64_t memory_bytes = 0;
  VolumePlan plan{};
  BakeStatus bake{};
  std::vector<Walker> walkers{};
  std::string engine{};
  Units units{};
};

struct WorldInfo {
  std::string id;
  MapInfo map;
  Revision revision;
  uint32_t obstacle_count = 0;
  bool ephemeral = false;
  std::chrono::nanoseconds lease{0};
  uint32_t body_count = 0;
  uint32_t zone_count = 0;
};

}  // namespace airlane
