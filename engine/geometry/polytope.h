// Builds the convex hull of some points with Qhull, and answers queries on it.
#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/geometry/triangle.h"

namespace airlane {

// A filled convex hull, held as its faces. Immutable.
class Polytope {
 public:
  // Fails with INVALID_ARGUMENT if the points enclose no volume.
  static absl::StatusOr<Polytope> Around(std::span<const Vec3> points);

  double SurfaceArea() const { return area_; }

  // A closed mesh that faces outward.
  std::vector<Triangle> Surface() const;

  // A point inside is its own closest point.
  Vec3 ClosestPoint(const Vec3& point) const;

  // How far inside the point is, or 0 if it is not.
  double Depth(const Vec3& point) const;

  // The part of a segment that lies at least `depth` inside.
  Interval Clip(const Vec3& from, const Vec3& to, double depth) const;

 private:
  struct Plane {
    Vec3 normal;  // Outward.
    double offset;

    double Height(const Vec3& point) const {
      return glm::dot(normal, point) + offset;
    }
  };

  std::vector<Plane> planes_;
  std::vector<Facet> faces_;  // One for each plane.
  double area_ = 0;
};

}  // namespace airlane
