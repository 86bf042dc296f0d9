// How a vast level is cut into tiles, which a world loads as it needs them.
//
// The level's own map is then only a frame: it has the grid and this list, but
// no geometry and no free space. Each tile is a map on the same grid, whose
// free space is one square column of it. So a world can graft a tile's subtrees
// into its own trees, and there is no seam.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/octree/grid.h"

namespace airlane {

struct MapTile {
  std::string name;
  VoxelBox column;
  std::string content_hash{};  // Of its .airmap file.
  std::string source_hash{};   // Of all that its bake depends on.
  uint64_t memory_bytes = 0;
};

// Empty for a map that is whole. Immutable once it is in a Map.
class Tiling {
 public:
  Tiling() = default;

  // Tiles that are 2^level voxels wide, with no hashes yet.
  static absl::StatusOr<Tiling> Create(const Grid& grid, int up, int level);

  bool empty() const { return tiles_.empty(); }
  int level() const { return level_; }
  const std::vector<MapTile>& tiles() const { return tiles_; }
  std::vector<MapTile>& tiles() { return tiles_; }

  // Of the tiles' columns, in world space.
  const BoundsIndex& index() const { return index_; }

  // Null if there is no such tile.
  const MapTile* At(const Voxel& voxel) const;
  const MapTile* Find(absl::string_view name) const;

  // The frame's grid, less the volumes that lie elsewhere. So a tile need not
  // be baked again when another one's volumes change.
  static Grid GridOf(const Grid& frame, const MapTile& tile);

 private:
  int level_ = 0;
  int across_ = 0;  // The horizontal axis that is not x.
  int columns_ = 0;
  std::vector<MapTile> tiles_;  // Row by row.
  BoundsIndex index_;
};

}  // namespace airlane
