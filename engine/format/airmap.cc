#include "engine/format/airmap.h"

#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/format/container.h"
#include "engine/format/sections.h"

namespace airlane {
namespace {

constexpr absl::string_view kGrid = "GRID";
constexpr absl::string_view kTriangles = "TRIS";
constexpr absl::string_view kSolids = "SOLI";
constexpr absl::string_view kVoxels = "VOXL";
constexpr absl::string_view kLayer = "LAYR";

bool IsKnown(const Section& section) {
  return section.version == 1 &&
         (section.tag == kGrid || section.tag == kTriangles ||
          section.tag == kSolids || section.tag == kVoxels ||
          section.tag == kLayer);
}

class MapReader {
 public:
  MapReader(int threads, size_t memory_left)
      : threads_(threads), memory_left_(memory_left) {}

  absl::Status Read(const Section& section) {
    ByteReader in(section.payload);
    if ((section.tag == kGrid) == grid_.has_value()) {
      return absl::InvalidArgumentError("the grid must come first, and once");
    }
    if (!grid_) {
      AIRLANE_ASSIGN_OR_RETURN(grid_, ReadGrid(in, level_));
    } else if (section.tag == kTriangles) {
      ReadTriangles(in, level_);
    } else if (section.tag == kSolids) {
      AIRLANE_ASSIGN_OR_RETURN(level_.solids, ReadSolids(in));
    } else if (section.tag == kVoxels) {
      level_.voxels = ReadVoxelModel(in);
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
    return std::make_shared<const Map>(std::move(level_), *grid_,
                                       std::move(layers_));
  }

 private:
  absl::Status AddLayer(ByteReader& in, const Grid& grid) {
    if (layers_.size() == limits::kLayers) {
      return absl::InvalidArgumentError("it has too many layers");
    }
    AIRLANE_ASSIGN_OR_RETURN(Layer layer,
                             ReadLayer(in, grid, memory_left_, threads_));
    if (!layers_.empty() && layer.radius() <= layers_.back().radius()) {
      return absl::InvalidArgumentError("its layers are out of order");
    }
    memory_left_ -= std::min(memory_left_, layer.MemoryBytes());
    layers_.push_back(std::move(layer));
    return absl::OkStatus();
  }

  int threads_;
  size_t memory_left_;
  std::optional<Grid> grid_;
  Level level_;
  std::vector<Layer> layers_;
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
  if (!level.triangles.empty()) add(kTriangles, WriteTriangles, level);
  if (!level.solids.empty()) add(kSolids, WriteSolids, level.solids);
  if (level.voxels) add(kVoxels, WriteVoxelModel, *level.voxels);
  for (const Layer& layer : map.layers()) add(kLayer, WriteLayer, layer);
  return PackSections(sections);
}

absl::StatusOr<MapOutline> OutlineAirmap(absl::string_view file) {
  AIRLANE_ASSIGN_OR_RETURN(const std::vector<Section> sections,
                           UnpackSections(file, UsableMemoryBytes() / 4));
  MapOutline outline;
  for (const Section& section : sections) {
    ByteReader in(section.payload);
    if (section.tag == kLayer) outline.radii.push_back(in.Get<double>());
    if (section.tag != kGrid) continue;
    Level level;
    const absl::StatusOr<Grid> grid = ReadGrid(in, level);
    AIRLANE_RETURN_IF_ERROR(AsCorruption(grid.status()));
    outline.bounds = grid->bounds();
    outline.voxel_size = grid->voxel_size();
    outline.up = level.up;
  }
  return outline;
}

absl::StatusOr<std::shared_ptr<const Map>> DecodeAirmap(
    absl::string_view file, int threads, size_t memory_limit_bytes) {
  // The payloads, and the copy of them that the map keeps, get half the limit.
  AIRLANE_ASSIGN_OR_RETURN(const std::vector<Section> sections,
                           UnpackSections(file, memory_limit_bytes / 4));
  MapReader reader(threads, memory_limit_bytes / 2);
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
