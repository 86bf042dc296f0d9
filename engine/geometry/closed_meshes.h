// Point-in-mesh tests, with which the bake fills closed meshes.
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
// A mesh is a group of one object's triangles that are joined by edges. It is
// closed if an even number of triangles meet at each edge. The open meshes of
// all objects are then tried again as one object, because an exporter may make
// a separate object of each face.
class ClosedMeshes {
 public:
  // `triangles` must outlive this object. Corners that round to the same
  // multiple of `weld` are one vertex. Any part of a range that lies past the
  // last triangle is ignored.
  ClosedMeshes(std::span<const Triangle> triangles,
               std::span<const TriangleRange> objects, double weld);

  uint32_t closed_count() const { return closed_count_; }
  uint32_t open_count() const { return open_count_; }
  // A point near a hole, if any mesh is open.
  const Vec3& first_hole() const { return first_hole_; }

  // Whether any closed mesh contains `point`, which must not lie on a surface.
  bool Contain(const Vec3& point) const;

 private:
  struct Face {
    const Triangle* triangle;
    uint32_t mesh;
  };

  // Adds the object's closed meshes, and returns the triangles of its open
  // ones.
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
