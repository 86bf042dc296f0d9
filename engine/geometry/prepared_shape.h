// Geometric queries on a shape in its local space. Solid adds a pose.
#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/geometry/bounds_index.h"
#include "engine/geometry/polytope.h"
#include "engine/geometry/shape.h"
#include "engine/geometry/triangle.h"

namespace airlane {

// A validated shape, with what its queries need precomputed. Immutable, and
// shared by all the solids that are instances of it.
class PreparedShape {
 public:
  // Fails with INVALID_ARGUMENT if the shape is invalid or is a ShapeName.
  static absl::StatusOr<std::shared_ptr<const PreparedShape>> Create(
      const Shape& shape);

  const Shape& shape() const { return shape_; }
  const Aabb& bounds() const { return bounds_; }
  double SurfaceArea() const { return area_; }

  // The shape is at least this thick everywhere, even near its edges: each of
  // its points is within this distance of a ball of this diameter that fits
  // inside. Zero for hulls and meshes.
  double thickness() const { return thickness_; }

  // The radius that bounds the effect of a rotation: rotating the shape moves
  // its surface no farther than it moves a point this far from the origin.
  double swing() const { return swing_; }

  // Every shape but a mesh is convex and filled.
  bool is_convex() const { return !std::holds_alternative<Mesh>(shape_); }

  // Convex shapes only. A point inside is its own closest point.
  Vec3 ClosestPoint(const Vec3& point) const;

  // Convex shapes only. How far inside the point is, or 0 if it is outside.
  double Depth(const Vec3& point) const;

  // Whether the segment goes into a convex shape from outside or from its
  // surface, or passes through a triangle of a mesh.
  bool IsEnteredBy(const Vec3& from, const Vec3& to) const;

  // Whether the segment comes within `distance` of the shape.
  bool IsNear(const Vec3& from, const Vec3& to, double distance) const;

  // Meshes only. Whether `test` returns true for any triangle. The candidates
  // are all triangles that touch `box`, and perhaps a few more.
  bool AnyTriangleIn(const Aabb& box,
                     absl::FunctionRef<bool(const Triangle&)> test) const;

  // Meshes only. See BoundsIndex::Descend().
  template <typename Query, typename Visit>
  void Descend(const Query& query, Visit visit) const {
    triangles_.Descend(query, [&](size_t i) { visit(TriangleAt(i)); });
  }

  // Boxes and hulls only. The triangles may have either winding.
  std::vector<Triangle> Faces() const;

  // Convex shapes only. The part of a segment that is inside.
  Interval Clip(const Vec3& from, const Vec3& to) const;

 private:
  explicit PreparedShape(Shape shape) : shape_(std::move(shape)) {}

  absl::Status Prepare(const Sphere& sphere);
  absl::Status Prepare(const Cuboid& cuboid);
  absl::Status Prepare(const Capsule& capsule);
  absl::Status Prepare(const Hull& hull);
  absl::Status Prepare(const Mesh& mesh);
  absl::Status Enclose(absl::string_view field, std::span<const Vec3> points);
  Triangle TriangleAt(size_t index) const;

  Shape shape_;
  Aabb bounds_;
  double area_ = 0;
  double thickness_ = 0;
  double swing_ = 0;
  Polytope hull_;
  BoundsIndex triangles_;
};

using PreparedShapePtr = std::shared_ptr<const PreparedShape>;

}  // namespace airlane
