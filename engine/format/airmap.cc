#include "engine/format/airmap.h"

#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "engine/bake/map.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/format/container.h"
#include "engine/format/sections.h"
#include "engine/format/tree_section.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

constexpr absl::string_view kGrid = "GRID";
constexpr absl::string_view kVolumes = "VOLS";
constexpr absl::string_view kEngine = "engn";
constexpr absl::string_view kUnits = "unit";
constexpr absl::string_view kTriangles = "TRIS";
constexpr absl::string_view kSolids = "SOLI";
constexpr absl::string_view kVoxels = "VOXL";
constexpr absl::string_view kLayer = "LAYR";
constexpr absl::string_view kSurfaces = "surf";
constexpr absl::string_view kObjects = "objs";
constexpr absl::string_view kTiles = "TILE";

// In memory, geometry takes this many times the size of its payload, counting
// its copies and its index.
constexpr size_t kGeometryGrowth = 3;

bool IsKnown(const Section& section) {
  return section.version == 1 &&
         (section.tag == kGrid || section.tag == kTriangles ||
          section.tag == kSolids || section.tag == kVoxels ||
          section.tag == kLayer || section.tag == kVolumes ||
          section.tag == kEngine || section.tag == kUnits ||
          section.tag == kSurfaces || section.tag == kObjects ||
          section.tag == kTiles);
}

class MapReader {
 public:
  MapReader(int threads, Allowance& allowance, Interrupt interrupt)
      : threads_(threads), allowance_(allowance), interrupt_(interrupt) {}

  absl::Status Read(const Section& section) {
    ByteReader in(section.payload);
    if ((section.tag == kGrid) == grid_.has_value()) {
      return absl::InvalidArgumentError("the grid must come first, and once");
    }
    if (section.tag != kLayer && section.tag != kSurfaces) {
      AIRLANE_RETURN_IF_ERROR(
          allowance_.Spend(section.payload.size(), kGeometryGrowth));
    }
    if (!grid_) {
      AIRLANE_ASSIGN_OR_RETURN(grid_, ReadGrid(in, level_));
    } else if (section.tag == kVolumes) {
      if (!layers_.empty() || solids_ || !tiling_.empty() ||
          !grid_->plan().volumes.empty()) {
        return absl::InvalidArgumentError(
            "the volumes must come before the layers, and once");
      }
      AIRLANE_RETURN_IF_ERROR(ReadVolumes(in, *grid_));
    } else if (section.tag == kEngine) {
      level_.engine = std::string(in.GetBytes(section.payload.size()));
    } else if (section.tag == kUnits) {
      level_.units = ReadUnits(in);
    } else if (section.tag == kTriangles) {
      ReadTriangles(in, level_);
    } else if (section.tag == kSolids) {
      AIRLANE_ASSIGN_OR_RETURN(level_.solids,
                               ReadSolids(in, allowance_, interrupt_));
    } else if (section.tag == kObjects) {
      level_.objects = ReadObjects(in);
    } else if (section.tag == kTiles) {
      AIRLANE_ASSIGN_OR_RETURN(tiling_, ReadTiling(in, *grid_, level_.up));
    } else if (section.tag == kVoxels) {
      level_.voxels = std::make_shared<VoxelModel>(ReadVoxelModel(in));
    } else if (section.tag == kSurfaces) {
      AIRLANE_ASSIGN_OR_RETURN(walkers_, ReadWalkers(in, *grid_));
      AIRLANE_ASSIGN_OR_RETURN(
          solids_, ReadTree(in, *grid_, 0, allowance_, threads_, interrupt_));
    } else {
      AIRLANE_RETURN_IF_ERROR(AddLayer(in, *grid_));
    }
    if (in.done()) return absl::OkStatus();
    return absl::InvalidArgumentError(
        absl::StrCat("section ", section.tag, " has the wrong length"));
  }

  absl::StatusOr<std::shared_ptr<const Map>> Finish() && {
    if (!grid_ || layers_.empty()) {
      return absl::InvalidArgumentError("it has no layer");
    }
    AIRLANE_RETURN_IF_ERROR(level_.Check());
    if (!tiling_.empty() &&
        (solids_ || level_.voxels ||
         std::ranges::any_of(layers_, [](const Layer& layer) {
           return layer.tree().root() != nullptr;
         }))) {
      return absl::InvalidArgumentError(
          "it has both tiles and space of its own");
    }
    if (level_.voxels) {
      size_t parts = 0;
      level_.voxels->ForEachPart(
          [&](const Cube& /*cube*/, const ChunkVoxels* /*solid*/) { ++parts; });
      AIRLANE_RETURN_IF_ERROR(
          allowance_.Spend(parts, CellIndex::kBytesPerPart));
    }
    LevelIndex index(level_);
    auto map =
        std::make_shared<Map>(std::move(level_), std::move(index), *grid_,
                              std::move(layers_), std::move(tiling_));
    if (solids_) {
      AIRLANE_RETURN_IF_ERROR(map->AddSurfaces(*std::move(solids_),
                                               std::move(walkers_), threads_,
                                               allowance_.left(), interrupt_));
    }
    return map;
  }

 private:
  absl::Status AddLayer(ByteReader& in, const Grid& grid) {
    if (layers_.size() == limits::kLayers) {
      return absl::InvalidArgumentError("it has too many layers");
    }
    const auto radius = in.Get<double>();
    AIRLANE_RETURN_IF_ERROR(CheckNotNegative("a layer's radius", radius));
    AIRLANE_ASSIGN_OR_RETURN(Octree tree, ReadTree(in, grid, radius, allowance_,
                                                   threads_, interrupt_));
    AIRLANE_ASSIGN_OR_RETURN(Layer layer, Layer::Build(radius, std::move(tree),
                                                       threads_, interrupt_));
    if (!layers_.empty() && layer.radius() <= layers_.back().radius()) {
      return absl::InvalidArgumentError("its layers are out of order");
    }

    layers_.push_back(std::move(layer));
    return absl::OkStatus();
  }

  int threads_;
  Allowance& allowance_;
  Interrupt interrupt_;
  std::optional<Grid> grid_;
  Level level_;
  std::vector<Layer> layers_;
  std::vector<Walker> walkers_;
  std::optional<Octree> solids_;
  Tiling tiling_;
};

absl::Status AsCorruption(const absl::Status& status) {
  return absl::IsInvalidArgument(status) ? CorruptMapError(status.message())
                                         : status;
}

}  // namespace

absl::StatusOr<std::string> EncodeAirmap(const Map& map) {
  std::vector<Section> sections;
  const auto add = [&](absl::string_view tag, auto write, const auto& subject) {
    ByteWriter out;
    write(subject, out);
    sections.push_back(
        {.tag = std::string(tag), .payload = std::move(out.bytes())});
  };
  const Level& level = map.level();
  add(kGrid, WriteGrid, map);
  const VolumePlan& plan = map.grid().plan();
  if (!plan.volumes.empty()) add(kVolumes, WriteVolumes, plan);
  if (!level.engine.empty()) {
    sections.push_back({.tag = std::string(kEngine), .payload = level.engine});
  }
  if (level.units != Units()) add(kUnits, WriteUnits, level.units);
  if (!map.tiling().empty()) add(kTiles, WriteTiling, map.tiling());
  if (!level.objects.empty()) add(kObjects, WriteObjects, level.objects);
  if (!level.triangles.empty() || level.triangle_error != 0) {
    add(kTriangles, WriteTriangles, level);
  }
  if (!level.solids.empty()) add(kSolids, WriteSolids, level.solids);
  if (level.voxels) add(kVoxels, WriteVoxelModel, *level.voxels);
  for (const Layer& layer : map.layers()) add(kLayer, WriteLayer, layer);
  if (map.surfaces() != nullptr) add(kSurfaces, WriteSurfaces, *map.surfaces());
  return PackSections(sections);
}

absl::StatusOr<MapInfo> OutlineAirmap(absl::string_view file,
                                      size_t memory_limit_bytes) {
  Allowance allowance(memory_limit_bytes);
  AIRLANE_ASSIGN_OR_RETURN(const std::vector<Section> sections,
                           UnpackSections(file, allowance));
  MapInfo outline;
  Level level;
  absl::StatusOr<Grid> grid = absl::InvalidArgumentError("it has no grid");
  for (const Section& section : sections) {
    ByteReader in(section.payload);
    if (!IsKnown(section)) continue;
    if (section.tag == kLayer) outline.radii.push_back(in.Get<double>());
    if (section.tag == kEngine) outline.engine = section.payload;
    if (section.tag == kUnits) outline.units = ReadUnits(in);
    if (section.tag == kGrid) grid = ReadGrid(in, level);
    if (section.tag == kVolumes && grid.ok()) {
      AIRLANE_RETURN_IF_ERROR(AsCorruption(ReadVolumes(in, *grid)));
    }
    if (section.tag == kTiles && grid.ok()) {
      const absl::StatusOr<Tiling> tiling = ReadTiling(in, *grid, level.up);
      AIRLANE_RETURN_IF_ERROR(AsCorruption(tiling.status()));
      for (const MapTile& tile : tiling->tiles()) {
        outline.tiles.push_back(
            {tile.name, grid->ToWorld(tile.column).Clipped(grid->bounds()),
             tile.content_hash, tile.memory_bytes});
      }
    }
    if (section.tag == kSurfaces && grid.ok()) {
      absl::StatusOr<std::vector<Walker>> walkers = ReadWalkers(in, *grid);
      AIRLANE_RETURN_IF_ERROR(AsCorruption(walkers.status()));
      outline.walkers = *std::move(walkers);
    }
  }
  AIRLANE_RETURN_IF_ERROR(AsCorruption(grid.status()));
  outline.bounds = grid->bounds();
  outline.voxel_size = grid->voxel_size();
  outline.up = level.up;
  outline.plan = grid->plan();
  return outline;
}

absl::StatusOr<std::shared_ptr<const Map>> DecodeAirmap(
    absl::string_view file, int threads, size_t memory_limit_bytes,
    Interrupt interrupt) {
  Allowance allowance(memory_limit_bytes);
  AIRLANE_ASSIGN_OR_RETURN(const std::vector<Section> sections,
                           UnpackSections(file, allowance));
  MapReader reader(threads, allowance, interrupt);
  for (const Section& section : sections) {
    if (IsKnown(section)) {
      AIRLANE_RETURN_IF_ERROR(AsCorruption(reader.Read(section)));
    } else if (!absl::ascii_islower(
                   static_cast<unsigned char>(section.tag[0]))) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the .airmap has section ", absl::CHexEscape(section.tag),
          " version ", section.version, ", which needs a newer Airlane"));
    }
  }
  absl::StatusOr<std::shared_ptr<const Map>> map = std::move(reader).Finish();
  AIRLANE_RETURN_IF_ERROR(AsCorruption(map.status()));
  return map;
}

}  // namespace airlane
