// The funnel algorithm, which finds the shortest line through a row of gates.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/surface/tile.h"

namespace airlane {

// A segment that a walk must cross: the funnel algorithm's portal. Left and
// right are as the walker sees them.
struct Bar {
  PlanPoint left;
  PlanPoint right;
};

// The segment across a gate, moved `shift` voxels in the direction of travel.
inline Bar BarOf(const Gate& gate, double shift = 0) {
  const PlanPoint onward(StepTo(gate.side));
  const PlanPoint along(StepTo(1 - size_t{gate.side} % 2));
  const PlanPoint middle = PlanPoint(gate.first) + 0.5 +
                           onward * (0.5 + shift) +
                           along * ((gate.width - 1) * 0.5);
  const PlanPoint to_left =
      PlanPoint(-onward.y, onward.x) * (gate.width * 0.5 - kInset);
  return {middle + to_left, middle - to_left};
}

// Finds the shortest lines in the plan from one start through sequences of
// bars. The sequences may branch, as a search's do. The space between one bar
// and the next must be convex. It reuses its memory. One thread at a time.
class Funnels {
 public:
  // The start, which has index 0, or an end of a bar.
  struct Corner {
    PlanPoint point;
    double distance;  // From the start, along the shortest line.
    uint32_t before;  // The previous corner on that line. It has a lower index.
  };

  // The corners at the ends of a sequence's last bar. Before the first bar,
  // both are the start.
  struct Mouth {
    uint32_t left = 0;
    uint32_t right = 0;
  };

  void Begin(const PlanPoint& start) { corners_ = {{start, 0, 0}}; }

  const Corner& corner(uint32_t index) const { return corners_[index]; }

  // Adds the bar's two ends as the next corners.
  Mouth Through(Mouth mouth, const Bar& bar) {
    const auto left = static_cast<uint32_t>(corners_.size());
    corners_.push_back(Reach(mouth, bar.left));
    corners_.push_back(Reach(mouth, bar.right));
    return {left, left + 1};
  }

  // The shortest way to a point beyond the mouth. It steps back along both
  // sides of the funnel, until one side hides the point or the two sides meet.
  Corner Reach(Mouth mouth, const PlanPoint& point) const {
    while (mouth.left != mouth.right) {
      const bool on_left = mouth.left > mouth.right;
      uint32_t& end = on_left ? mouth.left : mouth.right;
      const Corner& last = corners_[end];
      const PlanPoint edge = last.point - corners_[last.before].point;
      const PlanPoint onward = point - last.point;
      const double to_left = edge.x * onward.y - edge.y * onward.x;
      if (on_left ? to_left > 0 : to_left < 0) return From(end, point);
      end = last.before;
    }
    return From(mouth.left, point);
  }

  // The distance to a point beyond one more bar, without keeping that bar.
  double DistanceThrough(Mouth mouth, const Bar& bar, const PlanPoint& point) {
    const Mouth next = Through(mouth, bar);
    const double distance = Reach(next, point).distance;
    corners_.resize(next.left);
    return distance;
  }

 private:
  Corner From(uint32_t index, const PlanPoint& point) const {
    const Corner& last = corners_[index];
    return {point, last.distance + glm::distance(last.point, point), index};
  }

  std::vector<Corner> corners_;
};

}  // namespace airlane
