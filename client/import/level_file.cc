#include "client/import/level_file.h"

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "client/import/mesh_file.h"
#include "client/import/voxel_file.h"
#include "engine/base/status_macros.h"
#include "engine/format/file.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

absl::StatusOr<Level> ParseMesh(absl::string_view text,
                                const Placement& placement) {
  Level level;
  AIRLANE_ASSIGN_OR_RETURN(level.triangles, ParseObjFile(text));
  double farthest = 0;
  for (Triangle& triangle : level.triangles) {
    for (Vec3& corner : triangle.corners) {
      farthest = std::max(farthest, glm::length(corner));
      corner = corner * placement.scale + placement.offset;
    }
  }
  level.triangle_error = farthest * placement.scale * kMeshRelativeError;
  return level;
}

absl::StatusOr<Level> ParseVoxels(absl::string_view text,
                                  const Placement& placement) {
  AIRLANE_ASSIGN_OR_RETURN(VoxelModel model, ParseVoxelFile(text));
  model.origin = placement.offset;
  model.cell_size = placement.scale;
  Level level;
  level.voxels = std::move(model);
  return level;
}

}  // namespace

absl::StatusOr<Level> ReadLevel(const std::filesystem::path& path,
                                const Placement& placement) {
  AIRLANE_RETURN_IF_ERROR(CheckPositive("scale", placement.scale));
  AIRLANE_RETURN_IF_ERROR(CheckPoint("offset", placement.offset));
  const std::string extension =
      absl::AsciiStrToLower(path.extension().string());
  if (extension != ".obj" && extension != ".3dmap") {
    return absl::InvalidArgumentError(absl::StrCat(
        path.string(), ": unknown level format; expected .obj or .3dmap"));
  }
  AIRLANE_ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
  return InContext(path.string(), extension == ".obj"
                                      ? ParseMesh(text, placement)
                                      : ParseVoxels(text, placement));
}

}  // namespace airlane
