#include "engine/format/tile_files.h"

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "engine/bake/tile_baker.h"
#include "engine/format/airmap.h"
#include "engine/format/container.h"
#include "engine/format/file.h"
#include "engine/format/sections.h"

namespace airlane {
namespace {

// A node with its regions.
constexpr size_t kGraftBytesPerNode = 256;

std::string SourceHashOf(const TileBaker& baker, const MapTile& tile,
                         const Level& level, const BakeOptions& options) {
  const Grid grid = Tiling::GridOf(baker.grid(), tile);
  ByteWriter out;
  out.PutBytes(AIRLANE_VERSION);
  out.Put(level.up, grid.bounds(), grid.voxel_size(), tile.column,
          baker.has_ground(), options.filled.size());
  out.PutList(baker.radii());
  WriteVolumes(grid.plan(), out);
  WriteText(level.engine, out);
  WriteUnits(level.units, out);
  WriteObjects(level.objects, out);
  WriteTriangles(level, out);
  WriteSolids(level.solids, out);
  return ContentHash(out.bytes());
}

// The tiles of the map that is at `path` now, if there is one.
std::vector<MapTile> EarlierTiles(const std::filesystem::path& path) {
  const std::string file = ReadFile(path).value_or("");
  if (OutlineAirmap(file).value_or(MapInfo()).tiles.empty()) return {};
  const auto frame = DecodeAirmap(file);
  return frame.ok() ? (*frame)->tiling().tiles() : std::vector<MapTile>();
}

// One bake of a level's tiles into the folder beside `path`.
class TileFolder {
 public:
  TileFolder(const BakeOptions& options, std::filesystem::path path)
      : options_(options), path_(std::move(path)) {
    std::error_code ignored;  // The first write says what is wrong.
    std::filesystem::create_directory(TileFileOf(path_, "").parent_path(),
                                      ignored);
    for (const MapTile& tile : EarlierTiles(path_)) {
      known_[tile.source_hash] = tile;
    }
  }

  // Gives each tile its file and its hashes.
  absl::StatusOr<TileCounts> Fill(const TileBaker& baker,
                                  std::vector<MapTile>& tiles) {
    TileCounts counts;
    for (MapTile& tile : tiles) {
      Level part = baker.LevelOf(tile);
      tile.source_hash = SourceHashOf(baker, tile, part, options_);
      if (const auto same = known_.find(tile.source_hash);
          same != known_.end() && IsIntact(same->second)) {
        tile = same->second;
        ++counts.kept;
      } else {
        AIRLANE_ASSIGN_OR_RETURN(const auto map,
                                 baker.Bake(tile, std::move(part)));
        AIRLANE_RETURN_IF_ERROR(Save(*map, tile));
        ++counts.baked;
      }
      if (options_.progress) {
        options_.progress(static_cast<double>(counts.baked + counts.kept) /
                          static_cast<double>(tiles.size()));
      }
    }
    return counts;
  }

  void RemoveAllBut(const std::vector<MapTile>& tiles) const {
    absl::flat_hash_set<std::string> in_use;
    for (const MapTile& tile : tiles) in_use.insert(tile.content_hash);
    std::error_code ignored;
    for (const auto& [source, tile] : known_) {
      if (!in_use.contains(tile.content_hash)) {
        std::filesystem::remove(TileFileOf(path_, tile.content_hash), ignored);
      }
    }
  }

 private:
  bool IsIntact(const MapTile& tile) const {
    return ContentHash(
               ReadFile(TileFileOf(path_, tile.content_hash)).value_or("")) ==
           tile.content_hash;
  }

  absl::Status Save(const Map& map, MapTile& tile) {
    AIRLANE_ASSIGN_OR_RETURN(const std::string file, EncodeAirmap(map));
    tile.content_hash = ContentHash(file);
    // A world also holds a second copy of each tree's nodes.
    tile.memory_bytes = map.MemoryBytes();
    for (const Layer& layer : map.layers()) {
      tile.memory_bytes += layer.node_count() * kGraftBytesPerNode;
    }
    known_[tile.source_hash] = tile;
    return WriteFileAtomically(TileFileOf(path_, tile.content_hash), file);
  }

  const BakeOptions& options_;
  const std::filesystem::path path_;
  absl::flat_hash_map<std::string, MapTile> known_;  // By source hash.
};

}  // namespace

std::filesystem::path TileFileOf(const std::filesystem::path& path,
                                 const std::string& content_hash) {
  return std::filesystem::path(path).replace_extension(".tiles") /
         (content_hash + ".airmap");
}

absl::StatusOr<TileCounts> BakeTiles(const Level& level,
                                     const BakeOptions& options,
                                     double tile_size,
                                     const std::filesystem::path& path) {
  AIRLANE_ASSIGN_OR_RETURN(const auto baker,
                           TileBaker::Create(level, options, tile_size));
  TileFolder folder(options, path);
  Tiling tiling = baker->tiling();
  absl::StatusOr<TileCounts> counts = folder.Fill(*baker, tiling.tiles());
  if (absl::IsAborted(counts.status())) {
    options.Warn(
        "the ground has a gap, so the space under it stays free in all the "
        "tiles");
    baker->KeepUnderside();
    counts = folder.Fill(*baker, tiling.tiles());
  }
  AIRLANE_RETURN_IF_ERROR(counts.status());
  AIRLANE_ASSIGN_OR_RETURN(const auto frame,
                           baker->MakeFrame(std::move(tiling)));
  AIRLANE_ASSIGN_OR_RETURN(const std::string file, EncodeAirmap(*frame));
  AIRLANE_RETURN_IF_ERROR(WriteFileAtomically(path, file));
  folder.RemoveAllBut(frame->tiling().tiles());
  return counts;
}

}  // namespace airlane
