#include "client/c/shapes.h"

#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "engine/base/limits.h"
#include "engine/geometry/checks.h"

namespace airlane::c_api {
namespace {

absl::Status CheckTriangleCount(double triangles) {
  if (triangles <= limits::kLevelTriangles) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "a level may have at most ", limits::kLevelTriangles, " triangles"));
}

// A prism of 32 sides round the cylinder. It uses no sines, which differ
// between platforms.
Hull CylinderHull(double radius, double length) {
  std::vector<Vec3> ring = {{1, 0, 0}, {0, 0, 1}, {-1, 0, 0}, {0, 0, -1}};
  while (ring.size() < 32) {
    std::vector<Vec3> finer;
    for (size_t i = 0; i < ring.size(); ++i) {
      finer.push_back(ring[i]);
      finer.push_back(glm::normalize(ring[i] + ring[(i + 1) % ring.size()]));
    }
    ring = std::move(finer);
  }
  const double reach = 2 * radius / glm::length(ring[0] + ring[1]);
  Hull hull;
  for (const Vec3& way : ring) {
    hull.points.push_back(way * reach + Vec3(0, length / 2, 0));
    hull.points.push_back(way * reach - Vec3(0, length / 2, 0));
  }
  return hull;
}

absl::StatusOr<Mesh> ReadMesh(const airlane_shape& shape) {
  const size_t corners =
      shape.index_count > 0 ? shape.index_count : shape.point_count;
  if (corners % 3 != 0) {
    return absl::InvalidArgumentError(absl::StrCat(
        "a mesh needs three corners for each triangle, but has ", corners));
  }
  AIRLANE_RETURN_IF_ERROR(CheckTriangleCount(
      static_cast<double>(std::max(corners, shape.point_count)) / 3));
  Mesh mesh;
  AIRLANE_ASSIGN_OR_RETURN(
      mesh.vertices, ReadPoints("points", shape.points, shape.point_count));
  AIRLANE_ASSIGN_OR_RETURN(
      const auto indices,
      ReadArray("indices", shape.indices, shape.index_count));
  mesh.triangles.resize(corners / 3);
  for (uint32_t i = 0; i < corners; ++i) {
    const uint32_t index = indices.empty() ? i : indices[i];
    if (index >= shape.point_count) {
      return absl::InvalidArgumentError(
          absl::StrCat("index ", i, " is ", index, ", but there are only ",
                       shape.point_count, " points"));
    }
    mesh.triangles[i / 3][i % 3] = index;
  }
  return mesh;
}

// Each cell is split between its corners (1, 0) and (0, 1), as Godot does.
absl::StatusOr<Mesh> ReadHeightmap(const airlane_shape& shape) {
  if (shape.columns < 2 || shape.rows < 2) {
    return absl::InvalidArgumentError(
        "a heightmap needs at least 2 columns and 2 rows");
  }
  const Vec3 size(shape.columns - 1, 0, shape.rows - 1);
  AIRLANE_RETURN_IF_ERROR(CheckTriangleCount(2 * size.x * size.z));
  AIRLANE_ASSIGN_OR_RETURN(
      const auto heights,
      ReadArray("heights", shape.heights, shape.columns * shape.rows));
  const auto columns = static_cast<uint32_t>(shape.columns);
  Mesh mesh;
  const auto add = [&](const std::array<uint32_t, 3>& corners) {
    if (std::ranges::none_of(
            corners, [&](uint32_t i) { return std::isnan(heights[i]); })) {
      mesh.triangles.push_back(corners);
    }
  };
  for (uint32_t i = 0; i < heights.size(); ++i) {
    const uint32_t column = i % columns;
    const uint32_t row = i / columns;
    mesh.vertices.push_back(
        Vec3(column, std::isnan(heights[i]) ? 0 : heights[i], row) -
        size / 2.0);
    if (column == 0 || row == 0) continue;
    add({i - columns - 1, i - 1, i - columns});
    add({i - columns, i - 1, i});
  }
  return mesh;
}

Hull Scaled(Hull hull, const Vec3& scale) {
  for (Vec3& point : hull.points) point *= scale;
  return hull;
}

absl::StatusOr<Shape> ReadForm(const airlane_shape& shape, const Vec3& scale) {
  const Vec3 stretch = glm::abs(scale);
  switch (shape.kind) {
    case AIRLANE_SPHERE:
      return Sphere{shape.radius * MaxComponent(stretch)};
    case AIRLANE_BOX:
      return Cuboid{FromC(shape.size) * stretch};
    case AIRLANE_CAPSULE:
      return Capsule{shape.radius * MaxComponent(stretch),
                     shape.length * stretch.y};
    case AIRLANE_CYLINDER:
      AIRLANE_RETURN_IF_ERROR(
          CheckPositive("a cylinder's radius", shape.radius));
      AIRLANE_RETURN_IF_ERROR(
          CheckPositive("a cylinder's length", shape.length));
      return Scaled(CylinderHull(shape.radius, shape.length), scale);
    case AIRLANE_HULL: {
      AIRLANE_ASSIGN_OR_RETURN(
          auto points, ReadPoints("points", shape.points, shape.point_count));
      return Scaled({std::move(points)}, scale);
    }
    case AIRLANE_MESH:
    case AIRLANE_HEIGHTMAP: {
      AIRLANE_ASSIGN_OR_RETURN(Mesh mesh, shape.kind == AIRLANE_MESH
                                              ? ReadMesh(shape)
                                              : ReadHeightmap(shape));
      for (Vec3& vertex : mesh.vertices) vertex *= scale;
      // A mirror must leave each triangle's front on the same side of the
      // surface.
      if (scale.x * scale.y * scale.z < 0) {
        for (auto& corners : mesh.triangles) std::swap(corners[1], corners[2]);
      }
      return mesh;
    }
    default:
      return absl::InvalidArgumentError(
          absl::StrCat("there is no kind of shape ", shape.kind));
  }
}

absl::Status AddShape(const airlane_shape* given, Level& level) {
  AIRLANE_ASSIGN_OR_RETURN(const PlacedShape placed, ReadShape(given));
  const auto* mesh = std::get_if<Mesh>(&placed.shape);
  // A level's meshes may be larger than a solid can be, so a sphere checks
  // their pose.
  AIRLANE_ASSIGN_OR_RETURN(
      Solid solid,
      Solid::Create(mesh == nullptr ? placed.shape : Sphere{1}, placed.pose));
  if (mesh == nullptr) {
    level.solids.push_back(std::move(solid));
    return absl::OkStatus();
  }
  AIRLANE_RETURN_IF_ERROR(CheckTriangleCount(
      static_cast<double>(level.triangles.size() + mesh->triangles.size())));
  for (const Vec3& vertex : mesh->vertices) {
    AIRLANE_RETURN_IF_ERROR(CheckPoint("a mesh's point", vertex));
  }
  const auto [x, y, z, w] = placed.pose.rotation;
  const glm::dmat3 axes =
      glm::mat3_cast(glm::normalize(glm::dquat(w, x, y, z)));
  const auto corner = [&](uint32_t index) {
    return axes * mesh->vertices[index] + placed.pose.position;
  };
  for (const auto& [a, b, c] : mesh->triangles) {
    level.triangles.push_back({{corner(a), corner(b), corner(c)}});
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<PlacedShape> ReadShape(const airlane_shape* given) {
  AIRLANE_RETURN_IF_ERROR(CheckPointer("shape", given));
  AIRLANE_ASSIGN_OR_RETURN(const airlane_shape shape,
                           ReadOptions(given, "shape"));
  const Vec3 scale = FromC(shape.scale);
  AIRLANE_RETURN_IF_ERROR(CheckPoint("scale", scale));
  AIRLANE_ASSIGN_OR_RETURN(Shape form,
                           ReadForm(shape, scale == Vec3(0) ? Vec3(1) : scale));
  return PlacedShape{
      std::move(form),
      {FromC(shape.position), UnlessZero(shape.rotation).value_or(Rotation())}};
}

absl::StatusOr<Level> ReadLevel(const airlane_shape* shapes, size_t count) {
  AIRLANE_RETURN_IF_ERROR(ReadArray("shapes", shapes, count).status());
  Level level;
  for (size_t i = 0; i < count; ++i) {
    const auto* shape = reinterpret_cast<const airlane_shape*>(
        reinterpret_cast<const std::byte*>(shapes) + i * shapes->struct_size);
    const size_t triangles = level.triangles.size();
    const size_t solids = level.solids.size();
    AIRLANE_RETURN_IF_ERROR(
        InContext(absl::StrCat("shape ", i), AddShape(shape, level)));
    if (std::string name = TextOf(ReadOptions(shape)->name); !name.empty()) {
      level.objects.push_back({std::move(name),
                               {triangles, level.triangles.size() - triangles},
                               {solids, level.solids.size() - solids}});
    }
  }
  return level;
}

}  // namespace airlane::c_api
