// Shapes as a caller gives them, about their own origin. Solid checks them.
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

// All that is within `radius` of a line along the y axis, centred on the
// origin.
struct Capsule {
  double radius = 0;
  double length = 0;  // Of that line, so without the two caps.
  bool operator==(const Capsule&) const = default;
};

// The filled convex hull of some points, which must not lie in one plane.
struct Hull {
  std::vector<Vec3> points;
  bool operator==(const Hull&) const = default;
};

// Walls of no thickness, as in a level. It need be neither convex nor closed,
// and a closed one is hollow.
struct Mesh {
  std::vector<Vec3> vertices;
  std::vector<std::array<uint32_t, 3>> triangles;  // Indices of vertices.
  bool operator==(const Mesh&) const = default;
};

// Stands for a shape that a world has registered.
struct ShapeName {
  std::string name;
  bool operator==(const ShapeName&) const = default;
};

using Shape = std::variant<Sphere, Cuboid, Capsule, Hull, Mesh, ShapeName>;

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

}  // namespace airlane
