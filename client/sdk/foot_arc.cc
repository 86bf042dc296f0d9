#include "client/sdk/foot_arc.h"

#include <cmath>

#include "absl/strings/str_format.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

// A foot touches the surfaces that it leaves and meets, so the casts leave out
// this share of the first segment and of the last.
constexpr double kUntestedShare = 0.05;

absl::Status Mismatch() {
  return absl::InvalidArgumentError(
      "these are not the answers to the arc's casts");
}

absl::Status Prepare(absl::string_view name, Foothold& foothold) {
  AIRLANE_RETURN_IF_ERROR(CheckPoint(name, foothold.point));
  AIRLANE_RETURN_IF_ERROR(CheckPoint(name, foothold.normal));
  foothold.normal = UnitOrZero(foothold.normal);
  if (foothold.normal != Vec3(0)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(name, " needs a normal"));
}

}  // namespace

absl::StatusOr<FootArc> FootArc::Create(FootStep step) {
  AIRLANE_RETURN_IF_ERROR(Prepare("from", step.from));
  AIRLANE_RETURN_IF_ERROR(Prepare("to", step.to));
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("lift", step.lift));
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("max_lift", step.max_lift));
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("radius", step.radius));
  if (step.lift == 0) {
    step.lift = glm::distance(step.from.point, step.to.point) / 4;
    if (step.max_lift > 0) step.lift = std::min(step.lift, step.max_lift);
  }
  if (step.lift == 0) {
    return absl::InvalidArgumentError("a step on the spot needs a lift");
  }
  if (step.max_lift == 0) step.max_lift = 8 * step.lift;
  if (step.max_lift < step.lift) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "max_lift, %g, is below lift, %g", step.max_lift, step.lift));
  }
  return FootArc(std::move(step));
}

// A cubic Bézier curve rises three quarters as far as its inner points.
std::vector<Vec3> FootArc::PointsOf(size_t height) const {
  const double lift =
      step_.lift * std::pow(step_.max_lift / step_.lift,
                            static_cast<double>(height) / (kHeights - 1));
  const auto over = [this](const Foothold& foothold, double by) {
    return foothold.point + foothold.normal * (step_.radius + by);
  };
  std::vector<Vec3> points;
  points.reserve(kSegments + 1);
  for (size_t i = 0; i <= kSegments; ++i) {
    const double t = static_cast<double>(i) / kSegments;
    const double s = 1 - t;
    points.push_back(over(step_.from, 0) * (s * s * s) +
                     over(step_.from, lift / 0.75) * (3 * s * s * t) +
                     over(step_.to, lift / 0.75) * (3 * s * t * t) +
                     over(step_.to, 0) * (t * t * t));
  }
  return points;
}

std::vector<SpatialQuery> FootArc::Casts() const {
  std::vector<SpatialQuery> casts;
  casts.reserve(kHeights * kSegments);
  for (size_t height = 0; height < kHeights; ++height) {
    std::vector<Vec3> points = PointsOf(height);
    points.front() = glm::mix(points.front(), points[1], kUntestedShare);
    points.back() =
        glm::mix(points.back(), points[kSegments - 1], kUntestedShare);
    for (size_t i = 0; i < kSegments; ++i) {
      casts.emplace_back(
          Cast{points[i], points[i + 1], step_.radius, step_.ignore});
    }
  }
  return casts;
}

absl::StatusOr<std::vector<Vec3>> FootArc::Lowest(
    std::span<const absl::StatusOr<SpatialAnswer>> answers) const {
  if (answers.size() != kHeights * kSegments) return Mismatch();
  for (size_t height = 0; height < kHeights; ++height) {
    bool clear = true;
    for (const auto& answer : answers.subspan(height * kSegments, kSegments)) {
      AIRLANE_RETURN_IF_ERROR(answer.status());
      const auto* cast = std::get_if<Cast::Answer>(&*answer);
      if (cast == nullptr) return Mismatch();
      clear = clear && !cast->hit;
    }
    if (clear) return PointsOf(height);
  }
  return absl::NotFoundError(
      absl::StrFormat("no arc up to %g high is clear", step_.max_lift));
}

}  // namespace airlane
