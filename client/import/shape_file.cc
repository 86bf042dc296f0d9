#include "client/import/shape_file.h"

#include <array>
#include <map>

#include "absl/strings/str_cat.h"
#include "client/import/level_file.h"
#include "engine/base/status_macros.h"

namespace airlane {

absl::StatusOr<Mesh> ReadMesh(const std::filesystem::path& path,
                              const std::string& engine, const Units& units) {
  // A map may name any engine. An unknown one is treated as none.
  const Scene scene{.files = {{path, {{Vec3(units.scale)}}}},
                    .engine = FrameOfEngine(engine).ok() ? engine : "",
                    .units = units};
  AIRLANE_ASSIGN_OR_RETURN(const ImportedLevel imported, ImportScene(scene));
  const Level& level = imported.level;
  if (level.triangles.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat(path.string(), " has no triangles"));
  }
  Mesh mesh;
  std::map<std::array<double, 3>, uint32_t> index_of;
  for (const Triangle& triangle : level.triangles) {
    auto& indices = mesh.triangles.emplace_back();
    for (size_t i = 0; i < 3; ++i) {
      const Vec3& corner = triangle.corners[i];
      const auto [entry, added] =
          index_of.try_emplace({corner.x, corner.y, corner.z},
                               static_cast<uint32_t>(index_of.size()));
      if (added) mesh.vertices.push_back(corner);
      indices[i] = entry->second;
    }
  }
  return mesh;
}

absl::StatusOr<Hull> ReadHull(const std::filesystem::path& path,
                              const std::string& engine, const Units& units) {
  AIRLANE_ASSIGN_OR_RETURN(Mesh mesh, ReadMesh(path, engine, units));
  return Hull{std::move(mesh.vertices)};
}

}  // namespace airlane
