#include "engine/geometry/prepared_shape.h"

#include <cmath>
#include <numbers>
#include <optional>

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/overloaded.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/capsule_clip.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

// A point inside a shape by less than this fraction of the shape's size counts
// as on its surface.
constexpr double kSkin = 1e-6;

// A sphere counts as a capsule of no length.
std::optional<Capsule> AsCapsule(const Shape& shape) {
  if (const auto* sphere = std::get_if<Sphere>(&shape)) {
    return Capsule{sphere->radius, 0};
  }
  const auto* capsule = std::get_if<Capsule>(&shape);
  return capsule == nullptr ? std::nullopt : std::optional(*capsule);
}

Vec3 ClosestOnAxis(const Capsule& capsule, const Vec3& point) {
  return {0, std::clamp(point.y, -capsule.length / 2, capsule.length / 2), 0};
}

// Whether a segment comes within `distance` of a convex set, by bisection. The
// set lies behind the plane through its closest point to the segment's middle.
// That rules out the half of the segment which leads away from the plane, so
// each step keeps only the other half.
template <typename Closest>
bool NearsConvex(Vec3 from, Vec3 to, double distance, Closest closest_to) {
  for (int halving = 0; halving < 64; ++halving) {
    const Vec3 middle = (from + to) * 0.5;
    const Vec3 offset = middle - closest_to(middle);
    const double gap = glm::length(offset);
    if (gap <= distance) return true;
    const double rise = glm::dot(to - middle, offset) / gap;
    if (gap - std::abs(rise) > distance) return false;
    (rise > 0 ? to : from) = middle;
  }
  return true;
}

}  // namespace

absl::StatusOr<PreparedShapePtr> PreparedShape::Create(const Shape& shape) {
  PreparedShape form(shape);
  AIRLANE_RETURN_IF_ERROR(std::visit(
      Overloaded{[&](const auto& kind) { return form.Prepare(kind); },
                 [](const ShapeName&) {
                   return absl::InvalidArgumentError(
                       "the shape must be given in full here, not by name");
                 }},
      shape));
  return std::make_shared<const PreparedShape>(std::move(form));
}

absl::Status PreparedShape::Prepare(const Sphere& sphere) {
  AIRLANE_RETURN_IF_ERROR(CheckPositive("sphere radius", sphere.radius));
  return Prepare(Capsule{sphere.radius, 0});
}

absl::Status PreparedShape::Prepare(const Cuboid& cuboid) {
  const Vec3& size = cuboid.size;
  AIRLANE_RETURN_IF_ERROR(CheckPoint("box size", size));
  AIRLANE_RETURN_IF_ERROR(CheckPositive("box size", MinComponent(size)));
  bounds_ = {size * -0.5, size * 0.5};
  area_ = bounds_.SurfaceArea();
  thickness_ = MinComponent(size);
  swing_ = glm::length(size) / 2;
  return absl::OkStatus();
}

absl::Status PreparedShape::Prepare(const Capsule& capsule) {
  AIRLANE_RETURN_IF_ERROR(CheckPositive("capsule radius", capsule.radius));
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("capsule length", capsule.length));
  swing_ = capsule.length / 2;
  bounds_ = Aabb{{0, -swing_, 0}, {0, swing_, 0}}.Grown(capsule.radius);
  thickness_ = 2 * capsule.radius;
  area_ = std::numbers::pi * thickness_ * (thickness_ + capsule.length);
  return absl::OkStatus();
}

absl::Status PreparedShape::Prepare(const Hull& hull) {
  if (hull.points.size() < 4 || hull.points.size() > limits::kHullPoints) {
    return absl::InvalidArgumentError(
        absl::StrCat("a hull needs 4 to ", limits::kHullPoints,
                     " points, but has ", hull.points.size()));
  }
  AIRLANE_RETURN_IF_ERROR(Enclose("a hull point", hull.points));
  AIRLANE_ASSIGN_OR_RETURN(hull_, Polytope::Around(hull.points));
  area_ = hull_.SurfaceArea();
  return absl::OkStatus();
}

absl::Status PreparedShape::Prepare(const Mesh& mesh) {
  const size_t count = mesh.triangles.size();
  if (count == 0 || count > limits::kMeshTriangles) {
    return absl::InvalidArgumentError(
        absl::StrCat("a mesh needs 1 to ", limits::kMeshTriangles,
                     " triangles, but has ", count));
  }
  AIRLANE_RETURN_IF_ERROR(Enclose("a mesh vertex", mesh.vertices));
  for (size_t i = 0; i < count; ++i) {
    for (const uint32_t vertex : mesh.triangles[i]) {
      if (vertex < mesh.vertices.size()) continue;
      return absl::InvalidArgumentError(
          absl::StrCat("mesh triangle ", i, " uses vertex ", vertex,
                       ", but there are ", mesh.vertices.size()));
    }
    area_ += TriangleAt(i).SurfaceArea();
  }
  triangles_ =
      BoundsIndex(count, [&](size_t i) { return TriangleAt(i).bounds(); });
  return absl::OkStatus();
}

absl::Status PreparedShape::Enclose(absl::string_view field,
                                    std::span<const Vec3> points) {
  for (const Vec3& point : points) {
    AIRLANE_RETURN_IF_ERROR(CheckPoint(field, point));
    bounds_.Include({point, point});
    swing_ = std::max(swing_, glm::length(point));
  }
  return absl::OkStatus();
}

Triangle PreparedShape::TriangleAt(size_t index) const {
  const Mesh& mesh = std::get<Mesh>(shape_);
  const auto& [a, b, c] = mesh.triangles[index];
  return {{mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]}};
}

Vec3 PreparedShape::ClosestPoint(const Vec3& point) const {
  if (const std::optional<Capsule> capsule = AsCapsule(shape_)) {
    const Vec3 offset = point - ClosestOnAxis(*capsule, point);
    const double distance = glm::length(offset);
    if (distance <= capsule->radius) return point;
    return point - offset * (1 - capsule->radius / distance);
  }
  return std::holds_alternative<Cuboid>(shape_)
             ? glm::clamp(point, bounds_.lo, bounds_.hi)
             : hull_.ClosestPoint(point);
}

double PreparedShape::Depth(const Vec3& point) const {
  if (const std::optional<Capsule> capsule = AsCapsule(shape_)) {
    return std::max(
        0.0,
        capsule->radius - glm::distance(point, ClosestOnAxis(*capsule, point)));
  }
  return std::holds_alternative<Cuboid>(shape_)
             ? std::max(0.0, MinComponent(bounds_.hi - glm::abs(point)))
             : hull_.Depth(point);
}

std::vector<Triangle> PreparedShape::Faces() const {
  if (!std::holds_alternative<Cuboid>(shape_)) return hull_.Surface();
  std::vector<Triangle> faces;
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 u(0);
    Vec3 v(0);
    u[(axis + 1) % 3] = bounds_.size()[(axis + 1) % 3];
    v[(axis + 2) % 3] = bounds_.size()[(axis + 2) % 3];
    for (const Vec3& corner : {bounds_.lo, bounds_.hi - u - v}) {
      faces.push_back({{corner, corner + u, corner + u + v}});
      faces.push_back({{corner, corner + u + v, corner + v}});
    }
  }
  return faces;
}

Interval PreparedShape::Clip(const Vec3& from, const Vec3& to) const {
  if (const std::optional<Capsule> capsule = AsCapsule(shape_)) {
    const Vec3 end(0, capsule->length / 2, 0);
    return ClipToCapsule(from, to, -end, end, capsule->radius);
  }
  return std::holds_alternative<Cuboid>(shape_)
             ? ClipSegment(from, to - from, bounds_.lo, bounds_.hi)
             : hull_.Clip(from, to, 0);
}

// Tests a slightly shrunken shape, so that the surface counts as outside.
bool PreparedShape::IsEnteredBy(const Vec3& from, const Vec3& to) const {
  if (const std::optional<Capsule> capsule = AsCapsule(shape_)) {
    const auto on_axis = [&](const Vec3& point) {
      return ClosestOnAxis(*capsule, point);
    };
    const double core = capsule->radius * (1 - kSkin);
    return glm::distance(from, on_axis(from)) > core &&
           NearsConvex(from, to, core, on_axis);
  }
  if (!is_convex()) {
    const double skin = kSkin * MaxComponent(bounds_.size());
    return triangles_.AnyAlong(from, to, skin, [&](size_t i) {
      const Facet facet(TriangleAt(i));
      return !facet.Holds(from, skin) && facet.IsCrossedBy(from, to, skin);
    });
  }
  const Interval inside =
      std::holds_alternative<Cuboid>(shape_)
          ? ClipSegment(from, to - from, bounds_.lo * (1 - kSkin),
                        bounds_.hi * (1 - kSkin))
          : hull_.Clip(from, to, kSkin * MinComponent(bounds_.size()));
  return !inside.empty() && inside.enter > 0;
}

bool PreparedShape::IsNear(const Vec3& from, const Vec3& to,
                           double distance) const {
  const auto nears = [&](const auto& convex) {
    return NearsConvex(from, to, distance, [&](const Vec3& point) {
      return convex.ClosestPoint(point);
    });
  };
  if (is_convex()) return nears(*this);
  return triangles_.AnyAlong(from, to, distance, [&](size_t i) {
    return nears(Facet(TriangleAt(i)));
  });
}

bool PreparedShape::AnyTriangleIn(
    const Aabb& box, absl::FunctionRef<bool(const Triangle&)> test) const {
  return triangles_.AnyIn(box, [&](size_t i) { return test(TriangleAt(i)); });
}

}  // namespace airlane
