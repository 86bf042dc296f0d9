#include "client/import/model_file.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "client/import/collada_file.h"
#include "client/import/fbx_file.h"
#include "client/import/gltf_file.h"
#include "client/import/obj_file.h"
#include "client/import/ply_file.h"
#include "client/import/stl_file.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

absl::StatusOr<Model> Parse(const std::filesystem::path& path,
                            absl::string_view bytes) {
  const std::string extension = ExtensionOf(path);
  if (bytes.empty()) return absl::InvalidArgumentError("the file is empty");
  if (absl::StartsWith(bytes, "version https://git-lfs")) {
    return absl::InvalidArgumentError(
        "it is only a Git LFS pointer; run `git lfs pull`");
  }
  if (extension == ".obj") return ParseObjFile(bytes);
  if (extension == ".stl") return ParseStlFile(bytes);
  if (extension == ".ply") return ParsePlyFile(bytes);
  if (extension == ".dae") return ParseColladaFile(bytes);
  if (extension == ".fbx") return ParseFbxFile(bytes);
  return ParseGltfFile(bytes, path.parent_path());
}

}  // namespace

std::string ExtensionOf(const std::filesystem::path& path) {
  return absl::AsciiStrToLower(path.extension().string());
}

absl::StatusOr<LevelFormat> FormatOf(const std::filesystem::path& path) {
  const std::string extension = ExtensionOf(path);
  for (const char* mesh :
       {".gltf", ".glb", ".fbx", ".obj", ".dae", ".stl", ".ply"}) {
    if (extension == mesh) return LevelFormat::kMesh;
  }
  if (extension == ".3dmap") return LevelFormat::kVoxels;
  if (extension == ".png") return LevelFormat::kPngHeightmap;
  if (extension == ".r16" || extension == ".raw") {
    return LevelFormat::kRawHeightmap;
  }
  return absl::InvalidArgumentError(
      "unknown level format; expected .gltf, .glb, .fbx, .obj, .dae, .stl, "
      ".ply, .3dmap, .png, .r16 or .raw, or a .toml scene");
}

absl::StatusOr<Model> ParseMeshFile(const std::filesystem::path& path,
                                    absl::string_view bytes) {
  AIRLANE_ASSIGN_OR_RETURN(Model model, Parse(path, bytes));
  for (ModelObject& object : model.objects) {
    std::erase_if(object.surfaces, [](const Surface& surface) {
      return surface.triangles->empty();
    });
    // Give an unreadable object an empty surface, so that --explain lists it
    // and --exclude can leave it out.
    if (object.surfaces.empty() && !object.error.ok()) {
      object.surfaces = {{ShareTriangles({})}};
    }
  }
  std::erase_if(model.objects, [](const ModelObject& object) {
    return object.surfaces.empty();
  });
  if (model.objects.empty()) {
    return absl::InvalidArgumentError("the file has no faces");
  }
  return model;
}

}  // namespace airlane
