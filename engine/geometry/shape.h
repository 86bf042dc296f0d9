// The shapes of obstacles, bodies, zones and a level's solids. Each is
// described about its own origin, in world units, and a Pose places it.
//
//   const Shape pillar = Capsule{.radius = 0.5, .length = 3};
//   const Pose pose{.position = {10, 2, 0}};
//
// These are plain values, safe to copy to any thread. They are validated when
// they are used, as by Solid::Create().
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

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

// All points within `radius` of a segment that lies along the y axis and is
// centred on the origin.
struct Capsule {
  double radius = 0;
  double length = 0;  // Of the segment, so without the two caps.
  bool operator==(const Capsule&) const = default;
};

// The filled convex hull of some points, which must not lie in one plane.
struct Hull {
  std::vector<Vec3> points;
  bool operator==(const Hull&) const = default;
};

// Triangles that act as walls of no thickness, as in a level. The mesh need not
// be convex or closed, and a closed mesh is hollow.
struct Mesh {
  std::vector<Vec3> vertices;
  std::vector<std::array<uint32_t, 3>> triangles;  // Indices of vertices.
  bool operator==(const Mesh&) const = default;
};

// Refers to a shape that is registered in a world under this name.
struct ShapeName {
  std::string name;
  bool operator==(const ShapeName&) const = default;
};

using Shape = std::variant<Sphere, Cuboid, Capsule, Hull, Mesh, ShapeName>;

// A quaternion. It need not be normalised, but must not be zero.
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

}  // namespace airlane
