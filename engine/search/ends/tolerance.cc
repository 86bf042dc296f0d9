#include "engine/search/ends/tolerance.h"

#include <algorithm>
#include <cmath>

namespace airlane {
namespace {

// The number of line-of-sight tests along a stretch as long as the tolerance.
constexpr double kSightTests = 32;

// The part of the segment that lies within the ball.
Interval WithinBall(const Vec3& from, const Vec3& to, const Vec3& center,
                    double radius) {
  const Vec3 delta = to - from;
  const double length = glm::length(delta);
  const Vec3 offset = center - from;
  if (length == 0) {
    return glm::length(offset) <= radius ? Interval() : Interval{1, 0};
  }
  const double along = glm::dot(offset, delta) / length;
  const double depth =
      radius * radius - LengthSquared(offset - delta * (along / length));
  if (depth < 0) return {1, 0};
  return {std::max(0.0, (along - std::sqrt(depth)) / length),
          std::min(1.0, (along + std::sqrt(depth)) / length)};
}

}  // namespace

bool Tolerance::IsMetAt(const Vec3& point) const {
  return distance > 0 && glm::distance(point, goal) <= distance &&
         !map.WallBetween(eye, point + rise, Map::FromSurface::kEitherSide);
}

bool Tolerance::Trim(std::vector<Vec3>& points) const {
  if (distance == 0) return false;
  const double radius =
      std::max(0.0, distance - kRounding * map.grid().voxel_size());
  const double stride = std::min(distance, LengthOf(points)) / kSightTests;
  for (size_t i = 1; i < points.size(); ++i) {
    const Vec3 from = points[i - 1];
    const Vec3 to = points[i];
    const Interval near = WithinBall(from, to, goal, radius);
    if (near.empty()) continue;
    const double length = (near.leave - near.enter) * glm::distance(from, to);
    const int looks = length > 0 ? static_cast<int>(length / stride) + 1 : 1;
    for (int look = 0; look <= looks; ++look) {
      const double share =
          std::lerp(near.enter, near.leave, static_cast<double>(look) / looks);
      const Vec3 point =
          share == 1 ? to
                     : glm::clamp(from + (to - from) * share,
                                  glm::min(from, to), glm::max(from, to));
      if (!IsMetAt(point)) continue;
      points[i] = point;
      points.resize(i + 1);
      return true;
    }
  }
  return IsMetAt(points.back());
}

}  // namespace airlane
