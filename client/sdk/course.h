// The geometry that PathFollower steers by. It is installed only because that
// class holds one; games have no need of it. Lengths are in world units.
#pragma once

#include <cstddef>
#include <vector>

#include "engine/geometry/vec.h"

namespace airlane {

// A polyline with a tube round it: each segment has a capsule as wide as its
// clearance. Places along it are given by their distance from its start.
class Course {
 public:
  struct Segment {
    Vec3 from{0};
    Vec3 to{0};
    double clearance = 0;
    double from_speed = kInfinity;
    double to_speed = kInfinity;
    double start = 0;  // Append() sets both.
    double end = 0;
  };

  // The segments that reach into a stretch of the course.
  struct Window {
    double from;
    double to;
  };

  struct Nearest {
    double along;
    double distance;
    double excess;  // The distance, less that segment's clearance.
  };

  void Append(Segment segment);

  bool empty() const { return segments_.empty(); }
  double length() const { return empty() ? 0 : segments_.back().end; }

  // The course must not be empty. At a joint, these use the later segment.
  const Segment& SegmentAt(double along) const {
    return segments_[IndexAt(along)];
  }
  Vec3 PointAt(double along) const;
  double SpeedAt(double along) const;

  // The nearest place among the segments whose capsules hold the point or, if
  // none does, among all.
  Nearest NearestTo(const Vec3& point, const Window& window) const;

  // Whether the line lies within the tube, narrowed to `share` of its width. A
  // capsule is narrowed less where that would leave out `from`.
  bool Holds(const Vec3& from, const Vec3& to, double share,
             const Window& window) const;

  // A copy of that stretch, backwards and with no speed limits.
  Course Reversed(const Window& window) const;

 private:
  size_t IndexAt(double along) const;

  std::vector<Segment> segments_;
};

}  // namespace airlane
