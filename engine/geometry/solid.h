// Filled shapes. One type serves both baked levels and live obstacles.
//
//   absl::StatusOr<Solid> crate =
//       Solid::Create(Cuboid{.size = {2, 1, 2}}, {.position = {0, 5, 0}});
#pragma once

#include <array>
#include <variant>

#include "absl/status/statusor.h"
#include "engine/geometry/vec.h"

namespace airlane {

struct Sphere {
  double radius = 0;
  bool operator==(const Sphere&) const = default;
};

struct Cuboid {
  Vec3 size{0};  // Full side lengths.
  bool operator==(const Cuboid&) const = default;
};

// Centred on its own origin.
using Shape = std::variant<Sphere, Cuboid>;

// A quaternion of any length but zero.
struct Rotation {
  double x = 0;
  double y = 0;
  double z = 0;
  double w = 1;
  bool operator==(const Rotation&) const = default;
};

struct Pose {
  Vec3 position{0};
  Rotation rotation{};
  bool operator==(const Pose&) const = default;
};

// A valid shape at a valid pose. Convex, and immutable.
class Solid {
 public:
  static absl::StatusOr<Solid> Create(const Shape& shape, const Pose& pose);

  const Shape& shape() const { return shape_; }
  const Pose& pose() const { return pose_; }
  const Aabb& bounds() const { return bounds_; }
  double SurfaceArea() const;

  // The solid is at least this thick everywhere, even near its edges: a ball
  // this wide fits within one width of each of its points.
  double thickness() const { return thickness_; }

  // A point inside the solid is its own closest point.
  Vec3 ClosestPoint(const Vec3& point) const;

  // Whether the segment goes into the solid from outside or from its surface.
  bool IsEnteredBy(const Vec3& from, const Vec3& to) const;

 private:
  Solid(const Shape& shape, const Pose& pose);

  Vec3 ToLocal(const Vec3& point) const;

  Shape shape_;
  Pose pose_;
  std::array<Vec3, 3> axes_{};
  Aabb bounds_;
  double thickness_ = 0;
};

}  // namespace airlane
