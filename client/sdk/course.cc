#include "client/sdk/course.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "absl/container/inlined_vector.h"
#include "engine/geometry/capsule_clip.h"

namespace airlane {
namespace {

double ShareOf(const Course::Segment& segment, double along) {
  const double length = segment.end - segment.start;
  return length > 0 ? std::clamp((along - segment.start) / length, 0.0, 1.0)
                    : 1;
}

Vec3 PointOn(const Course::Segment& segment, double along) {
  return segment.from + (segment.to - segment.from) * ShareOf(segment, along);
}

}  // namespace

void Course::Append(Segment segment) {
  segment.start = length();
  segment.end = segment.start + glm::distance(segment.from, segment.to);
  segments_.push_back(segment);
}

size_t Course::IndexAt(double along) const {
  const auto found = std::partition_point(
      segments_.begin(), segments_.end() - 1,
      [&](const Segment& segment) { return segment.end <= along; });
  return static_cast<size_t>(found - segments_.begin());
}

Vec3 Course::PointAt(double along) const {
  return PointOn(SegmentAt(along), along);
}

double Course::SpeedAt(double along) const {
  const Segment& segment = SegmentAt(along);
  if (std::isinf(segment.from_speed)) return kInfinity;
  return std::sqrt(std::lerp(segment.from_speed * segment.from_speed,
                             segment.to_speed * segment.to_speed,
                             ShareOf(segment, along)));
}

Course::Nearest Course::NearestTo(const Vec3& point,
                                  const Window& window) const {
  Nearest best{0, kInfinity, kInfinity};
  for (size_t i = IndexAt(window.from), last = IndexAt(window.to); i <= last;
       ++i) {
    const Segment& segment = segments_[i];
    const Vec3 closest = ClosestOnSegment(segment.from, segment.to, point);
    const double distance = glm::distance(closest, point);
    const Nearest here{segment.start + glm::distance(segment.from, closest),
                       distance, distance - segment.clearance};
    if (std::tuple(here.excess > 0, distance) <=
        std::tuple(best.excess > 0, best.distance)) {
      best = here;
    }
  }
  return best;
}

bool Course::Holds(const Vec3& from, const Vec3& to, double share,
                   const Window& window) const {
  absl::InlinedVector<Interval, 32> parts;
  for (size_t i = IndexAt(window.from), last = IndexAt(window.to); i <= last;
       ++i) {
    const Segment& segment = segments_[i];
    const double off =
        glm::distance(from, ClosestOnSegment(segment.from, segment.to, from));
    const double radius =
        off <= segment.clearance
            ? std::clamp(off * (1 + 1e-6), share * segment.clearance,
                         segment.clearance)
            : share * segment.clearance;
    const Interval part =
        ClipToCapsule(from, to, segment.from, segment.to, radius);
    if (!part.empty()) parts.push_back(part);
  }
  std::sort(
      parts.begin(), parts.end(),
      [](const Interval& a, const Interval& b) { return a.enter < b.enter; });
  double covered = 0;
  for (const Interval& part : parts) {
    if (part.enter > covered) return false;
    covered = std::max(covered, part.leave);
  }
  return covered >= 1;
}

Course Course::Reversed(const Window& window) const {
  Course reversed;
  for (size_t i = IndexAt(window.to) + 1, first = IndexAt(window.from);
       i-- > first;) {
    const Segment& segment = segments_[i];
    reversed.Append({PointOn(segment, window.to), PointOn(segment, window.from),
                     segment.clearance});
  }
  return reversed;
}

}  // namespace airlane
