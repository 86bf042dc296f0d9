// What a game needs to know about a map, without its geometry.
//
//   absl::StatusOr<MapInfo> map = client.GetMap("city");
//   if (map.ok() && map->bounds.Contains(spawn_point)) Spawn();
//
// Lengths are in world units. These are plain values, safe to copy to any
// thread. proto/airlane/v1/maps.proto says more about each field.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/geometry/units.h"
#include "engine/geometry/vec.h"
#include "engine/geometry/volume.h"
#include "engine/surface/walker.h"

namespace airlane {

enum class MapState : uint8_t { kReady, kBaking, kFailed };

// The state of the latest bake that a server ran under a map's name.
struct BakeStatus {
  MapState state = MapState::kReady;
  double progress = 0;    // While baking, the share that is done.
  std::string failure{};  // Why the bake failed.
};

// One square of a level that was baked in tiles.
struct TileInfo {
  std::string name{};
  Aabb bounds{};
  std::string content_hash{};  // Of the tile's own .airmap.
  uint64_t memory_bytes = 0;   // While it is loaded.
};

// The name under which a runtime or a server keeps the map of a tile or a part.
inline std::string PartMapName(const std::string& content_hash) {
  return "part-" + content_hash;
}

// Whether a name is of that form. Only the map with that hash may have it.
inline bool IsPartMapName(const std::string& name) {
  return name.size() == 37 && name.starts_with("part-") &&
         name.find_first_not_of("0123456789abcdef", 5) == std::string::npos;
}

struct MapInfo {
  std::string name{};
  std::string content_hash{};  // Empty until the map's first bake has ended.
  Aabb bounds{};
  double voxel_size = 0;
  std::vector<double> radii{};  // The agent radii that it was baked for.
  UpAxis up = UpAxis::kY;
  uint64_t memory_bytes = 0;  // Zero while the map is not loaded.
  VolumePlan plan{};
  BakeStatus bake{};
  std::vector<Walker> walkers{};
  std::string engine{};  // Whose coordinates it uses, such as "unreal".
  Units units{};
  std::vector<TileInfo> tiles{};  // Empty for a map that is whole.
};

}  // namespace airlane
