// Bakes a level into tiles on disk. "city.airmap" then lists the tiles, whose
// own files are in the folder "city.tiles".
#pragma once

#include <filesystem>

#include "absl/status/statusor.h"
#include "engine/bake/bake_options.h"
#include "engine/bake/level.h"

namespace airlane {

struct TileCounts {
  size_t baked = 0;
  size_t kept = 0;  // From an earlier bake to the same path, since nothing in
                    // them has changed.
};

// Until it has ended, the earlier bake at that path stays whole. It fails as
// Bake() does, or because a file cannot be written.
absl::StatusOr<TileCounts> BakeTiles(const Level& level,
                                     const BakeOptions& options,
                                     double tile_size,
                                     const std::filesystem::path& path);

// The file of the tile with that hash, for the map at `path`.
std::filesystem::path TileFileOf(const std::filesystem::path& path,
                                 const std::string& content_hash);

}  // namespace airlane
