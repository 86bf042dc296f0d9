// Units and axes: those that files declare, and those of game engines.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/geometry/triangle.h"
#include "engine/geometry/units.h"

namespace airlane {

using Transform = glm::dmat4;

inline Vec3 Apply(const Transform& transform, const Vec3& point) {
  return Vec3(transform * glm::dvec4(point, 1));
}

// Its front stays on the same side of the surface, even in a mirror.
Triangle Apply(const Transform& transform, const Triangle& triangle);

// No length grows by more than this.
double StretchOf(const Transform& transform);

// The default is glTF's: metres, right-handed, with y up.
struct Frame {
  // A right-handed one. With z up, the default's z is its -y.
  static Frame RightHanded(UpAxis up, double metres = 1);

  UpAxis up() const { return axes[2].y != 0 ? UpAxis::kZ : UpAxis::kY; }
  Transform To(const Frame& other) const;
  bool operator==(const Frame&) const = default;

  double metres = 1;   // In a unit.
  glm::dmat3 axes{1};  // Each of its own, in the default frame.
};

// Such as "centimetres with z up".
std::string ToString(const Frame& frame);

// "unreal", "unity", "godot" and "blender".
std::vector<std::string> EngineNames();
absl::StatusOr<Frame> FrameOfEngine(absl::string_view name);

}  // namespace airlane
