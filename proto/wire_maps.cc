#include "proto/wire_maps.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

absl::Status AddTriangles(const v1::Mesh& message,
                          std::vector<Triangle>& triangles) {
  AIRLANE_ASSIGN_OR_RETURN(const Mesh mesh, TryFromWire(message));
  const std::vector<Vec3>& vertices = mesh.vertices;
  for (const auto& [a, b, c] : mesh.triangles) {
    if (const uint32_t last = std::max({a, b, c}); last >= vertices.size()) {
      return absl::InvalidArgumentError(absl::StrCat(
          "a mesh uses vertex ", last, ", but has ", vertices.size()));
    }
    triangles.push_back({{vertices[a], vertices[b], vertices[c]}});
  }
  return absl::OkStatus();
}

constexpr auto LevelFields() {
  return Fields(WIRE(up), WIRE(engine), WIRE(units), WIRE(triangle_error));
}

constexpr auto BakeOptionFields() {
  return Fields(WIRE(voxel_size), WIRE(radii), WIRE(bounds), WIRE(plan),
                WIRE(seeds), WIRE(walkers), WIRE(filled), WIRE(padding));
}

}  // namespace

void ToWire(const Level& level, const BakeOptions& options,
            v1::BakeSettings& out) {
  LevelFields().Write(level, out);
  BakeOptionFields().Write(options, out);
}

void ReadSettings(const v1::BakeSettings& settings, Level& level,
                  BakeOptions& options) {
  CannotFail no_error;
  LevelFields().Read(settings, level, no_error);
  BakeOptionFields().Read(settings, options, no_error);
}

absl::Status ReadGeometry(const v1::Geometry& geometry, Level& level) {
  for (const v1::Mesh& mesh : geometry.meshes()) {
    AIRLANE_RETURN_IF_ERROR(AddTriangles(mesh, level.triangles));
  }
  for (const v1::PlacedShape& placed : geometry.shapes()) {
    AIRLANE_ASSIGN_OR_RETURN(const Shape shape, TryFromWire(placed.shape()));
    AIRLANE_ASSIGN_OR_RETURN(const Pose pose, TryFromWire(placed.pose()));
    AIRLANE_ASSIGN_OR_RETURN(Solid solid, Solid::Create(shape, pose));
    level.solids.push_back(std::move(solid));
  }
  for (const v1::LevelObject& object : geometry.objects()) {
    level.objects.push_back(FromWire(object));
  }
  return absl::OkStatus();
}

}  // namespace airlane
