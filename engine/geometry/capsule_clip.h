// Intersects a segment with a sphere or a capsule.
#pragma once

#include <cmath>

#include "engine/geometry/vec.h"

namespace airlane {

// The part of the segment `from + t * delta` that is within `radius` of the
// origin.
inline Interval ClipToBall(const Vec3& from, const Vec3& delta, double radius) {
  const double length_squared = LengthSquared(delta);
  const double nearest =
      length_squared > 0 ? -glm::dot(from, delta) / length_squared : 0;
  const double depth = radius * radius - LengthSquared(from + delta * nearest);
  if (depth < 0) return {1, 0};
  if (length_squared == 0) return {0, 1};
  const double half = std::sqrt(depth / length_squared);
  return {std::max(0.0, nearest - half), std::min(1.0, nearest + half)};
}

// The part of the segment from `from` to `to` that is within `radius` of the
// segment from `a` to `b`.
inline Interval ClipToCapsule(const Vec3& from, const Vec3& to, const Vec3& a,
                              const Vec3& b, double radius) {
  const Vec3 delta = to - from;
  if (a == b) return ClipToBall(from - a, delta, radius);
  const Vec3 axis = UnitOrZero(b - a);
  const double start = glm::dot(from - a, axis);
  const double run = glm::dot(delta, axis);
  const Interval in_shaft = ClipSegment(
      Vec3(start, 0, 0), Vec3(run, 0, 0), Vec3(0),
      Vec3(glm::distance(a, b), 0, 0),
      ClipToBall(from - a - axis * start, delta - axis * run, radius));

  Interval inside{1, 0};
  for (const Interval& part : {in_shaft, ClipToBall(from - a, delta, radius),
                               ClipToBall(from - b, delta, radius)}) {
    if (part.empty()) continue;
    inside = {std::min(inside.enter, part.enter),
              std::max(inside.leave, part.leave)};
  }
  return inside;
}

}  // namespace airlane
