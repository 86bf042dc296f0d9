// The space in which smoothing may place a line: it answers line-of-sight
// tests, and clamps points into boxes and the altitude band.
#pragma once

#include "engine/octree/octree.h"
#include "engine/octree/sight.h"

namespace airlane {

// Serves one line. The tree and the band must outlive it. One thread at a time.
//
// A taut line grazes every corner, which leaves no room to round it. So with
// `for_curve`, the line keeps a fifth of a voxel from everything blocked, which
// any corridor allows. The exception is a segment from a start or end that is
// itself nearer than that.
class SmoothingSpace {
 public:
  SmoothingSpace(const Octree& tree, const Band& band, const GridPoint& start,
                 const GridPoint& end, bool for_curve)
      : tree_(tree),
        band_(band),
        start_(start),
        end_(end),
        for_curve_(for_curve),
        tight_start_(for_curve && !InSight(tree, start, start, kRoom)),
        tight_end_(for_curve && !InSight(tree, end, end, kRoom)),
        blockers_(start) {}

  const Band& band() const { return band_; }
  const GridPoint& start() const { return start_; }
  const GridPoint& end() const { return end_; }
  double inset() const { return for_curve_ ? kCurveInset : kInset; }

  // The point nearest to `point` at which a waypoint may lie in the box.
  GridPoint ClampInto(const VoxelBox& box, const GridPoint& point) const {
    return band_.Clamp(box.NearestInside(point, inset()));
  }

  bool Sees(const GridPoint& from, const GridPoint& to) const {
    const bool for_curve = for_curve_ && !IsTightEnd(from) && !IsTightEnd(to);
    return InSight(tree_, from, to, for_curve ? kRoom : kClearance, blockers_);
  }

 private:
  static constexpr double kRoom = 0.2;
  static constexpr double kCurveInset = 0.25;

  bool IsTightEnd(const GridPoint& point) const {
    return (tight_start_ && point == start_) || (tight_end_ && point == end_);
  }

  const Octree& tree_;
  const Band& band_;
  GridPoint start_;
  GridPoint end_;
  bool for_curve_;
  bool tight_start_;
  bool tight_end_;
  mutable RecentBlockers blockers_;
};

}  // namespace airlane
