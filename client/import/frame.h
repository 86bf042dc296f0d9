// Units and axes: those that files declare, and those of game engines.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/geometry/shape.h"
#include "engine/geometry/triangle.h"
#include "engine/geometry/units.h"

namespace airlane {

using Transform = glm::dmat4;

inline Vec3 Apply(const Transform& transform, const Vec3& point) {
  return Vec3(transform * glm::dvec4(point, 1));
}

// Keeps the triangle's front on the same side of the surface, even if the
// transform mirrors.
Triangle Apply(const Transform& transform, const Triangle& triangle);

// Scales, then rotates, then translates.
Transform TransformOf(const Vec3& scale, const Pose& pose);

// An upper bound on the factor by which the transform scales any length.
double MaxScaleFactor(const Transform& transform);

// A coordinate system: a unit and three axes. The default is glTF's, which is
// in metres and right-handed, with y up.
struct Frame {
  // With z up, the new frame's -y is the default frame's z.
  static Frame RightHanded(UpAxis up, double metres = 1);

  UpAxis up() const { return axes[2].y != 0 ? UpAxis::kZ : UpAxis::kY; }
  Transform To(const Frame& other) const;
  bool operator==(const Frame&) const = default;

  double metres = 1;   // The length of one unit.
  glm::dmat3 axes{1};  // Its x, y and z, in the default frame.
};

// Such as "centimetres with z up".
std::string ToString(const Frame& frame);

// "unreal", "unity", "godot" and "blender".
std::vector<std::string> EngineNames();
absl::StatusOr<Frame> FrameOfEngine(absl::string_view name);

}  // namespace airlane
