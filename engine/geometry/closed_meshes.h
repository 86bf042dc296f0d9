#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/geometry/bounds_index.h"
#include "engine/geometry/triangle.h"

namespace airlane {

// Tells the inside of watertight meshes from their outside, whichever way their
// triangles face. Immutable.
//
// A mesh is the triangles of one object that are joined by edges. It is closed
// if an even number of them meet at each edge. The open ones then get a second
// chance together, since an exporter may make an object of each face.
class ClosedMeshes {
 public:
  // `triangles` must outlive it. Corners that round to the same multiple of
  // `weld` are one vertex. What an object has past the last triangle is
  // ignored.
  ClosedMeshes(std::span<const Triangle> triangles,
               std::span<const TriangleRange> objects, double weld);

  uint32_t closed_count() const { return closed_count_; }
  uint32_t open_count() const { return open_count_; }
  const Vec3& first_hole() const { return first_hole_; }  // If any is open.

  // Whether any of them holds `point`, which must not lie on one.
  bool Contain(const Vec3& point) const;

 private:
  struct Face {
    const Triangle* triangle;
    uint32_t mesh;
  };

  // Returns the triangles of its open meshes.
  std::vector<const Triangle*> AddObject(
      std::span<const Triangle* const> object, double weld);
  bool ContainAlong(const Vec3& point, const Vec3& direction) const;

  std::vector<Face> faces_;  // Of the closed meshes.
  BoundsIndex index_;
  Aabb bounds_;
  uint32_t closed_count_ = 0;
  uint32_t open_count_ = 0;
  Vec3 first_hole_{0};
};

}  // namespace airlane
