#include "client/import/mesh_file.h"

#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <span>
#include <string>

#include "client/import/obj_check.h"
#include "client/import/triangulate.h"
#include "engine/base/status_macros.h"

namespace airlane {

absl::StatusOr<std::vector<Triangle>> ParseObjFile(absl::string_view text) {
  AIRLANE_ASSIGN_OR_RETURN(const std::string plain, CheckObj(text));
  Assimp::Importer importer;
  const aiScene* scene =
      importer.ReadFileFromMemory(plain.data(), plain.size(), 0, "obj");
  if (scene == nullptr) {
    return absl::InvalidArgumentError(importer.GetErrorString());
  }

  std::vector<Triangle> triangles;
  std::vector<Vec3> polygon;
  for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
    for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
      polygon.clear();
      for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
        const aiVector3D& vertex = mesh->mVertices[index];
        polygon.emplace_back(vertex.x, vertex.y, vertex.z);
      }
      Triangulate(polygon, triangles);
    }
  }
  return triangles;
}

}  // namespace airlane
