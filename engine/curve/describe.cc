#include "engine/curve/describe.h"

#include "engine/geometry/angles.h"
#include "engine/surface/plan.h"

namespace airlane {
namespace {

constexpr double kEarthGravity = 9.81;

// An arc's chord lies halfway between its headings at the two ends.
std::vector<Vec3> HeadingsOf(const Track& track, const Vec3& velocity) {
  const auto chord = [&](size_t i) {
    return UnitOrZero(Vec3(track[i].point - track[i - 1].point));
  };
  std::vector<Vec3> headings;
  for (size_t i = 0; i < track.size(); ++i) {
    const bool leaves_straight =
        i + 1 < track.size() && track[i + 1].curvature == 0;
    if (track[i].direction != GridPoint(0)) {
      headings.emplace_back(track[i].direction);
    } else if (i == 0) {
      headings.push_back(velocity == Vec3(0) ? chord(1) : UnitOrZero(velocity));
    } else if (leaves_straight || track[i].curvature == 0) {
      headings.push_back(chord(leaves_straight ? i + 1 : i));
    } else {
      headings.push_back(2 * glm::dot(headings.back(), chord(i)) * chord(i) -
                         headings.back());
    }
  }
  return headings;
}

}  // namespace

Curve Describe(const Map& map, const CurveRequest& request,
               const FlightPlan& plan) {
  const double voxel = map.grid().voxel_size();
  const Vec3 up(Axes(map.level().up).Raise(PlanPoint(0), 1));
  const Track& track = plan.track;
  Curve curve{.times = {0},
              .limits = FlightLimits::For(request, voxel),
              .breach = plan.breach,
              .headings = HeadingsOf(
                  track, plan.speeds[0] > 0 ? request.velocity : Vec3(0))};
  for (const double speed : plan.speeds) curve.speeds.push_back(speed * voxel);
  for (size_t i = 1; i < track.size(); ++i) {
    const double speed = (plan.speeds[i - 1] + plan.speeds[i]) / 2;
    const double length = glm::distance(track[i - 1].point, track[i].point);
    curve.times.push_back(curve.times.back() +
                          (speed > 0 ? length / speed : 0));

    const Vec3& heading = curve.headings[i - 1];
    const double sideways = glm::dot(UnitOrZero(curve.headings[i] - heading),
                                     UnitOrZero(glm::cross(heading, up)));
    curve.banks.push_back(
        ArcTangent(speed * speed * track[i].curvature * voxel * sideways,
                   request.gravity.value_or(kEarthGravity)) /
        kDegree);
  }
  curve.banks.push_back(curve.banks.back());
  return curve;
}

}  // namespace airlane
