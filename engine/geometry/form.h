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

// A valid shape, prepared for queries about its own origin. Immutable, and
// shared by all the solids that place it.
class Form {
 public:
  // Fails with INVALID_ARGUMENT, also for a ShapeName.
  static absl::StatusOr<std::shared_ptr<const Form>> Create(const Shape& shape);

  const Shape& shape() const { return shape_; }
  const Aabb& bounds() const { return bounds_; }
  double SurfaceArea() const { return area_; }

  // The form is at least this thick everywhere, even near its edges: a ball
  // this wide fits within one width of each of its points.
  double thickness() const { return thickness_; }

  // Turning the form moves its surface no farther than it moves a point this
  // far from the origin.
  double swing() const { return swing_; }

  // All but meshes are convex and filled.
  bool is_convex() const { return !std::holds_alternative<Mesh>(shape_); }

  // Of a convex form only. A point inside is its own closest point.
  Vec3 ClosestPoint(const Vec3& point) const;

  // Of a convex form only: how far inside the point is, or 0 if it is not.
  double Depth(const Vec3& point) const;

  // Whether the segment goes into a convex form from outside or from its
  // surface, or passes through a triangle of a mesh.
  bool IsEnteredBy(const Vec3& from, const Vec3& to) const;

  // Whether the segment comes within `distance`.
  bool IsNear(const Vec3& from, const Vec3& to, double distance) const;

  // Of a mesh only. Whether `test` holds for any triangle. It is asked about
  // all that touch `box`, and a few more.
  bool AnyTriangleIn(const Aabb& box,
                     absl::FunctionRef<bool(const Triangle&)> test) const;

  // Of a mesh only. See BoundsIndex::Descend().
  template <typename Query, typename Visit>
  void Descend(const Query& query, Visit visit) const {
    triangles_.Descend(query, [&](size_t i) { visit(TriangleAt(i)); });
  }

  // Of a box or a hull only. They face either way.
  std::vector<Triangle> Faces() const;

  // Of a convex form only: the part of a segment that is inside.
  Interval Clip(const Vec3& from, const Vec3& to) const;

 private:
  explicit Form(Shape shape) : shape_(std::move(shape)) {}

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

using FormPtr = std::shared_ptr<const Form>;

}  // namespace airlane
