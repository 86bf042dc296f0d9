// Points, segments and axis-aligned boxes in world space.
//
//   const Aabb room{Vec3(0, 0, 0), Vec3(10, 4, 10)};
//   const bool near_room = room.Grown(0.5).Contains(Vec3(10.2, 1, 3));
//
// The engine has no unit and no up axis of its own: a world unit is whatever
// the level uses. These are plain values, safe to copy to any thread.
#pragma once

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <limits>

namespace airlane {

using Vec3 = glm::dvec3;

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

template <typename Vector>
auto LengthSquared(const Vector& v) {
  return v.x * v.x + v.y * v.y + v.z * v.z;
}

template <typename Vector>
auto MaxComponent(const Vector& v) {
  return std::max(v.x, std::max(v.y, v.z));
}

template <typename Vector>
auto MinComponent(const Vector& v) {
  return std::min(v.x, std::min(v.y, v.z));
}

template <typename Vector>
Vector UnitOrZero(const Vector& v) {
  const double length = glm::length(v);
  return length > 0 ? v / length : Vector(0);
}

// `v`, shortened to `most` if it is longer.
template <typename Vector>
Vector ClampLength(const Vector& v, double most) {
  const double length = glm::length(v);
  return length > most ? v * (most / length) : v;
}

// A unit vector perpendicular to `v`. Negating `v` negates the result.
template <typename Vector>
Vector Across(const Vector& v) {
  return UnitOrZero(std::abs(v.y) > 4 * (std::abs(v.x) + std::abs(v.z))
                        ? Vector(v.y, -v.x, 0)
                        : Vector(v.z, 0, -v.x));
}

template <typename Points>
double LengthOf(const Points& polyline) {
  double length = 0;
  for (size_t i = 1; i < polyline.size(); ++i) {
    length += glm::distance(polyline[i - 1], polyline[i]);
  }
  return length;
}

// An axis-aligned box that includes its faces. The default box is empty, and
// Include() grows it.
struct Aabb {
  Vec3 lo{kInfinity};
  Vec3 hi{-kInfinity};

  bool empty() const { return MinComponent(hi - lo) < 0; }
  Vec3 size() const { return hi - lo; }
  Vec3 center() const { return (lo + hi) * 0.5; }
  double SurfaceArea() const {
    const Vec3 s = size();
    return empty() ? 0 : 2 * (s.x * s.y + s.y * s.z + s.z * s.x);
  }
  Aabb Grown(double by) const { return {lo - by, hi + by}; }
  Aabb Clipped(const Aabb& to) const {
    return {glm::max(lo, to.lo), glm::min(hi, to.hi)};
  }
  bool Touches(const Aabb& other) const { return !Clipped(other).empty(); }
  bool Contains(const Vec3& point) const { return Touches({point, point}); }
  bool IsCrossedBy(const Vec3& from, const Vec3& to) const;
  void Include(const Aabb& other) {
    lo = glm::min(lo, other.lo);
    hi = glm::max(hi, other.hi);
  }
  bool operator==(const Aabb&) const = default;
};

// A range of the parameter t along a segment `from + t * delta`.
struct Interval {
  double enter = 0;
  double leave = 1;

  bool empty() const { return enter > leave; }
};

// The part of `span` in which the segment lies within the closed box.
template <typename Vector>
Interval ClipSegment(const Vector& from, const Vector& delta, const Vector& lo,
                     const Vector& hi, Interval span = {}) {
  for (int axis = 0; axis < 3; ++axis) {
    if (delta[axis] == 0) {
      if (from[axis] < lo[axis] || from[axis] > hi[axis]) return {1, 0};
      continue;
    }
    const double a = (lo[axis] - from[axis]) / delta[axis];
    const double b = (hi[axis] - from[axis]) / delta[axis];
    span.enter = std::max(span.enter, std::min(a, b));
    span.leave = std::min(span.leave, std::max(a, b));
  }
  return span;
}

inline bool Aabb::IsCrossedBy(const Vec3& from, const Vec3& to) const {
  return !ClipSegment(from, to - from, lo, hi).empty();
}

template <typename Vector>
Vector ClosestOnSegment(const Vector& from, const Vector& to,
                        const Vector& point) {
  const Vector delta = to - from;
  const double along = glm::dot(point - from, delta);
  if (along <= 0) return from;
  const double length_squared = LengthSquared(delta);
  return along >= length_squared ? to : from + delta * (along / length_squared);
}

}  // namespace airlane
