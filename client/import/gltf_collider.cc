#include "client/import/gltf_collider.h"

#include <array>
#include <cmath>
#include <numbers>

#include "absl/strings/str_cat.h"
#include "client/import/gltf_mesh.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

using Json = nlohmann::json;

constexpr int kRoundSides = 24;
constexpr double kStep = 2 * std::numbers::pi / kRoundSides;

struct Ring {
  double height;
  double radius;
};

// A closed surface of revolution about the y axis, through `rings` from the
// bottom up. Each ring is a polygon that encloses its circle.
std::vector<Triangle> Lathe(std::vector<Ring> rings) {
  rings.insert(rings.begin(), {rings.front().height, 0});
  rings.push_back({rings.back().height, 0});
  const auto corner = [&](size_t ring, int side) {
    const double angle = kStep * (side % kRoundSides);
    const double reach = rings[ring].radius / std::cos(kStep / 2);
    return Vec3(reach * std::sin(angle), rings[ring].height,
                reach * std::cos(angle));
  };
  std::vector<Triangle> triangles;
  for (size_t i = 0; i + 1 < rings.size(); ++i) {
    for (int side = 0; side < kRoundSides; ++side) {
      if (rings[i].radius > 0) {
        triangles.push_back(
            {{corner(i, side), corner(i, side + 1), corner(i + 1, side + 1)}});
      }
      if (rings[i + 1].radius > 0) {
        triangles.push_back(
            {{corner(i, side), corner(i + 1, side + 1), corner(i + 1, side)}});
      }
    }
  }
  return triangles;
}

// `length` is between the centres of its caps.
std::vector<Triangle> CapsuleMesh(double bottom_radius, double top_radius,
                                  double length) {
  std::vector<Ring> rings;
  for (int i = 0; i < kRoundSides / 2; ++i) {
    const double latitude = (i + 0.5) * kStep - std::numbers::pi / 2;
    const double reach =
        (latitude < 0 ? bottom_radius : top_radius) / std::cos(kStep / 2);
    rings.push_back(
        {std::copysign(length / 2, latitude) + reach * std::sin(latitude),
         reach * std::cos(latitude)});
  }
  return Lathe(std::move(rings));
}

std::vector<Triangle> BoxMesh(const Vec3& size) {
  std::vector<Triangle> triangles;
  for (int axis = 0; axis < 3; ++axis) {
    for (const double sign : {-1.0, 1.0}) {
      const auto corner = [&](double u, double v) {
        Vec3 point(0);
        point[axis] = sign;
        point[(axis + 1) % 3] = u * sign;
        point[(axis + 2) % 3] = v;
        return point * size / 2.0;
      };
      triangles.push_back({{corner(-1, -1), corner(1, -1), corner(1, 1)}});
      triangles.push_back({{corner(-1, -1), corner(1, 1), corner(-1, 1)}});
    }
  }
  return triangles;
}

// Returns nullopt unless the type is box, sphere, cylinder or capsule.
std::optional<std::vector<Triangle>> PrimitiveShape(const std::string& type,
                                                    const Json& sizes) {
  if (type == "box") {
    const auto [x, y, z] = sizes.value("size", std::array{1.0, 1.0, 1.0});
    return BoxMesh({x, y, z});
  }
  const double radius = sizes.value("radius", 0.5);
  const double bottom = sizes.value("radiusBottom", radius);
  const double top = sizes.value("radiusTop", radius);
  const double height = sizes.value("height", 2.0);
  if (type == "sphere") return CapsuleMesh(radius, radius, 0);
  if (type == "cylinder") {
    return Lathe({{-height / 2, bottom}, {height / 2, top}});
  }
  if (type != "capsule") return std::nullopt;
  // Godot writes a capsule with one radius, and its height includes the caps.
  return CapsuleMesh(bottom, top,
                     sizes.contains("radiusTop")
                         ? height
                         : std::max(0.0, height - 2 * radius));
}

}  // namespace

std::optional<size_t> ColliderOf(const Json& node) {
  const Json* body = ExtensionIn(node, "OMI_physics_body");
  if (body == nullptr || !body->contains("collider")) return std::nullopt;
  const int shape = body->at("collider").value("shape", -1);
  return shape < 0 ? std::nullopt : std::optional(static_cast<size_t>(shape));
}

absl::Status ReadCollider(GltfData& data, size_t shape, ModelObject& object) {
  object.role = ObjectRole::kConvexCollider;
  const Json& json = data.file()
                         .at("extensions")
                         .at("OMI_physics_shape")
                         .at("shapes")
                         .at(shape);
  const std::string type = json.at("type");
  const Json sizes = json.value(type, Json::object());
  if (type == "convex" || type == "trimesh") {
    if (type == "trimesh") object.role = ObjectRole::kConcaveCollider;
    AIRLANE_ASSIGN_OR_RETURN(object.surfaces,
                             ReadGltfMesh(data, sizes.at("mesh"), {}));
    return absl::OkStatus();
  }
  std::optional<std::vector<Triangle>> triangles = PrimitiveShape(type, sizes);
  if (!triangles) {
    return absl::InvalidArgumentError(
        absl::StrCat("its collision shape is of the type \"", type,
                     "\", which is not supported; use a mesh"));
  }
  object.surfaces = {{ShareTriangles(*std::move(triangles))}};
  return absl::OkStatus();
}

}  // namespace airlane
