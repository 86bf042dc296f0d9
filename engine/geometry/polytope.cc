#include "engine/geometry/polytope.h"

#include <libqhull_r/libqhull_r.h>

#include <array>
#include <cstdio>
#include <memory>
#include <string>

#include "absl/cleanup/cleanup.h"

namespace airlane {

absl::StatusOr<Polytope> Polytope::Around(std::span<const Vec3> points) {
  std::vector<double> coordinates;
  for (const Vec3& point : points) {
    coordinates.insert(coordinates.end(), {point.x, point.y, point.z});
  }
  // Qhull explains a failure at length, by default on standard error.
#ifdef _WIN32
  FILE* log = std::fopen("NUL", "w");
#else
  FILE* log = std::fopen("/dev/null", "we");
#endif
  const auto qh = std::make_unique<qhT>();
  qh_zero(qh.get(), log);
  const absl::Cleanup release = [&] {
    int unused = 0;
    qh_freeqhull(qh.get(), 0);
    qh_memfreeshort(qh.get(), &unused, &unused);
    if (log != nullptr) std::fclose(log);
  };
  std::string triangulated = "qhull Qt";
  if (qh_new_qhull(qh.get(), 3, static_cast<int>(points.size()),
                   coordinates.data(), 0, triangulated.data(), nullptr,
                   log) != 0) {
    return absl::InvalidArgumentError(
        "hull points must not lie in one plane; use a mesh for a flat shape");
  }

  const auto vector_at = [](const double* xyz) {
    return Vec3(xyz[0], xyz[1], xyz[2]);
  };
  Polytope hull;
  // The list ends in a sentinel.
  for (const facetT* face = qh->facet_list; face->next != nullptr;
       face = face->next) {
    Triangle triangle{};
    const setelemT* vertex = face->vertices->e;
    for (Vec3& corner : triangle.corners) {
      corner = vector_at(static_cast<const vertexT*>(vertex++->p)->point);
    }
    hull.planes_.push_back({vector_at(face->normal), face->offset});
    hull.faces_.emplace_back(triangle);
    hull.area_ += triangle.SurfaceArea();
  }
  return hull;
}

std::vector<Triangle> Polytope::Surface() const {
  std::vector<Triangle> surface;
  surface.reserve(faces_.size());
  for (size_t i = 0; i < faces_.size(); ++i) {
    auto& [a, b, c] = surface.emplace_back(faces_[i].triangle()).corners;
    if (glm::dot(glm::cross(b - a, c - a), planes_[i].normal) < 0) {
      std::swap(b, c);
    }
  }
  return surface;
}

// The closest point lies on a face that `point` is in front of.
Vec3 Polytope::ClosestPoint(const Vec3& point) const {
  Vec3 closest = point;
  double least = kInfinity;
  for (size_t i = 0; i < planes_.size(); ++i) {
    const double height = planes_[i].Height(point);
    if (height <= 0) continue;
    const Vec3 on_face = faces_[i].ClosestPoint(point);
    const double distance_squared = LengthSquared(point - on_face);
    // Nothing is nearer than the plane of any face.
    if (distance_squared <= height * height * (1 + 1e-14)) return on_face;
    if (distance_squared < least) {
      least = distance_squared;
      closest = on_face;
    }
  }
  return closest;
}

double Polytope::Depth(const Vec3& point) const {
  double depth = kInfinity;
  for (const Plane& plane : planes_) {
    depth = std::min(depth, -plane.Height(point));
  }
  return std::max(0.0, depth);
}

Interval Polytope::Clip(const Vec3& from, const Vec3& to, double depth) const {
  Interval inside;
  for (const Plane& plane : planes_) {
    const double start = plane.Height(from) + depth;
    const double end = plane.Height(to) + depth;
    if (start > 0 && end > 0) return {1, 0};
    if (start > 0) inside.enter = std::max(inside.enter, start / (start - end));
    if (end > 0) inside.leave = std::min(inside.leave, start / (start - end));
  }
  return inside;
}

}  // namespace airlane
