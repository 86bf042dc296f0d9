#include "client/import/frame.h"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/matrix.hpp>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace airlane {
namespace {

constexpr Vec3 kX(1, 0, 0);
constexpr Vec3 kY(0, 1, 0);
constexpr Vec3 kZ(0, 0, 1);

// The axes are those of each engine's own importers and exporters.
// docs/baking.md gives the sources.
std::vector<std::pair<std::string, Frame>> Engines() {
  return {{"unreal", {0.01, {kX, kZ, kY}}},
          {"unity", {1, {-kX, kY, kZ}}},
          {"godot", Frame::RightHanded(UpAxis::kY)},
          {"blender", Frame::RightHanded(UpAxis::kZ)}};
}

}  // namespace

Triangle Apply(const Transform& transform, const Triangle& triangle) {
  const auto& [a, b, c] = triangle.corners;
  const bool mirrors = glm::determinant(glm::dmat3(transform)) < 0;
  return {{Apply(transform, a), Apply(transform, mirrors ? c : b),
           Apply(transform, mirrors ? b : c)}};
}

Transform TransformOf(const Vec3& scale, const Pose& pose) {
  const auto& [x, y, z, w] = pose.rotation;
  const Transform turn = glm::mat4_cast(glm::normalize(glm::dquat(w, x, y, z)));
  return glm::scale(glm::translate(Transform(1), pose.position) * turn, scale);
}

double MaxScaleFactor(const Transform& transform) {
  const glm::dmat3 linear(transform);
  return std::sqrt(LengthSquared(linear[0]) + LengthSquared(linear[1]) +
                   LengthSquared(linear[2]));
}

Frame Frame::RightHanded(UpAxis up, double metres) {
  return {metres, up == UpAxis::kZ ? glm::dmat3(kX, -kZ, kY) : glm::dmat3(1)};
}

Transform Frame::To(const Frame& other) const {
  return Transform(glm::transpose(other.axes) * axes * (metres / other.metres));
}

std::string ToString(const Frame& frame) {
  return absl::StrCat(frame.metres == 1 ? "metres"
                      : frame.metres == 0.01
                          ? "centimetres"
                          : absl::StrCat("units of ", frame.metres, " m"),
                      " with ",
                      frame.axes[0].y != 0       ? "x"
                      : frame.up() == UpAxis::kZ ? "z"
                                                 : "y",
                      " up");
}

std::vector<std::string> EngineNames() {
  std::vector<std::string> names;
  for (const auto& [name, frame] : Engines()) names.push_back(name);
  return names;
}

absl::StatusOr<Frame> FrameOfEngine(absl::string_view name) {
  for (const auto& [known, frame] : Engines()) {
    if (known == name) return frame;
  }
  return absl::InvalidArgumentError(
      absl::StrCat("unknown engine \"", name, "\"; expected ",
                   absl::StrJoin(EngineNames(), ", ")));
}

}  // namespace airlane
