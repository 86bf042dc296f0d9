#include "client/import/mesh_file.h"

#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <span>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_format.h"
#include "client/import/obj_check.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

using Polygon = std::vector<Vec3>;

void ForEachFace(const aiScene& scene,
                 absl::FunctionRef<void(const Polygon&)> visit) {
  Polygon polygon;
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
    for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
      polygon.clear();
      for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
        const aiVector3D& vertex = mesh->mVertices[index];
        polygon.emplace_back(vertex.x, vertex.y, vertex.z);
      }
      visit(polygon);
    }
  }
}

void AppendFan(const Polygon& polygon, std::vector<Triangle>& triangles) {
  for (size_t i = 2; i < polygon.size(); ++i) {
    triangles.push_back({{polygon[0], polygon[i - 1], polygon[i]}});
  }
}

// Whether a fan from the first corner stays within the polygon, which it does
// if none of its triangles faces backwards.
bool FanFits(const Polygon& polygon) {
  const auto area = [&](size_t i) {
    return glm::cross(polygon[i - 1] - polygon[0], polygon[i] - polygon[0]);
  };
  Vec3 total(0);
  for (size_t i = 2; i < polygon.size(); ++i) total += area(i);
  for (size_t i = 2; i < polygon.size(); ++i) {
    if (glm::dot(area(i), total) < -1e-5 * LengthSquared(total)) return false;
  }
  return true;
}

double TotalArea(std::span<const Triangle> triangles) {
  double area = 0;
  for (const Triangle& triangle : triangles) area += triangle.SurfaceArea();
  return area;
}

// Cuts a concave polygon into triangles. Where assimp gives up on one, and
// would leave a hole, the fan covers too much instead.
void AppendConcave(const Polygon& polygon, Assimp::Importer& importer,
                   std::vector<Triangle>& triangles) {
  std::string obj;
  std::string face = "f";
  Vec3 outline(0);
  for (size_t i = 0; i < polygon.size(); ++i) {
    absl::StrAppendFormat(&obj, "v %.9e %.9e %.9e\n", polygon[i].x,
                          polygon[i].y, polygon[i].z);
    absl::StrAppend(&face, " ", i + 1);
    if (i > 1)
      outline +=
          glm::cross(polygon[i - 1] - polygon[0], polygon[i] - polygon[0]) /
          2.0;
  }
  absl::StrAppend(&obj, face, "\n");
  const size_t first = triangles.size();
  if (const aiScene* scene = importer.ReadFileFromMemory(
          obj.data(), obj.size(), aiProcess_Triangulate, "obj")) {
    ForEachFace(*scene,
                [&](const Polygon& piece) { AppendFan(piece, triangles); });
  }
  if (TotalArea(std::span(triangles).subspan(first)) <
      glm::length(outline) * (1 - 1e-4)) {
    AppendFan(polygon, triangles);
  }
}

}  // namespace

absl::StatusOr<std::vector<Triangle>> ParseObjFile(absl::string_view text) {
  AIRLANE_ASSIGN_OR_RETURN(const std::string plain, CheckObj(text));
  Assimp::Importer importer;
  const aiScene* scene =
      importer.ReadFileFromMemory(plain.data(), plain.size(), 0, "obj");
  if (scene == nullptr)
    return absl::InvalidArgumentError(importer.GetErrorString());

  // Game engines draw a polygon as a fan where they can, and that decides the
  // surface of one that is not flat.
  Assimp::Importer cutter;
  std::vector<Triangle> triangles;
  ForEachFace(*scene, [&](const Polygon& polygon) {
    if (FanFits(polygon)) {
      AppendFan(polygon, triangles);
    } else {
      AppendConcave(polygon, cutter, triangles);
    }
  });
  return triangles;
}

}  // namespace airlane
