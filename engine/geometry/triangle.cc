#include "engine/geometry/triangle.h"

namespace airlane {
namespace {

// A sliver thinner than this share of its length has no trustworthy normal,
// and counts as its three edges.
constexpr double kThinnest = 1e-8;

Vec3 AreaVector(const Triangle& triangle) {
  const auto& [a, b, c] = triangle.corners;
  return glm::cross(b - a, c - a);
}

}  // namespace

double Triangle::SurfaceArea() const {
  return glm::length(AreaVector(*this)) / 2;
}

Facet::Facet(const Triangle& triangle) : triangle_(triangle) {
  const Vec3 area = AreaVector(triangle);
  const double length = glm::length(area);
  if (length <= kThinnest * LengthSquared(triangle.bounds().size())) return;
  normal_ = area / length;
  for (size_t i = 0; i < 3; ++i) {
    inward_[i] = glm::cross(
        normal_, triangle.corners[(i + 1) % 3] - triangle.corners[i]);
  }
}

Vec3 Facet::ClosestPoint(const Vec3& point) const {
  Vec3 closest = point - normal_ * Height(point);
  double least = kInfinity;
  for (size_t i = 0; i < 3; ++i) {
    const Vec3& corner = triangle_.corners[i];
    if (glm::dot(point - corner, inward_[i]) > 0) continue;
    const Vec3 on_edge =
        ClosestOnSegment(corner, triangle_.corners[(i + 1) % 3], point);
    if (const double distance = LengthSquared(point - on_edge);
        distance < least) {
      least = distance;
      closest = on_edge;
    }
  }
  return closest;
}

}  // namespace airlane
