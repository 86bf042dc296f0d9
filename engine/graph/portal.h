#pragma once

#include <cmath>

#include "engine/octree/voxel.h"

namespace airlane {

// The rectangle that two neighbouring boxes share, less an inset at its edges.
class Portal {
 public:
  Portal(const VoxelBox& from, const VoxelBox& to, double inset = kInset) {
    const VoxelBox shared = from.Clipped(to);
    axis_ = shared.lo.x == shared.hi.x ? 0 : shared.lo.y == shared.hi.y ? 1 : 2;
    lo_ = GridPoint(shared.lo) + inset;
    hi_ = GridPoint(shared.hi) - inset;
    lo_[axis_] = hi_[axis_] = shared.lo[axis_];
  }

  GridPoint Clamp(const GridPoint& point) const {
    return glm::clamp(point, lo_, hi_);
  }

  // The point of the portal on the shortest way, or very nearly, from `from` to
  // `to`.
  GridPoint Crossing(const GridPoint& from, const GridPoint& to) const {
    const GridPoint on_plane =
        Between(from, to, std::abs(from[axis_] - lo_[axis_]),
                std::abs(to[axis_] - lo_[axis_]));
    const int u = (axis_ + 1) % 3;
    const int v = (axis_ + 2) % 3;
    const GridPoint clamped = Clamp(on_plane);
    const bool past_u = clamped[u] != on_plane[u];
    const bool past_v = clamped[v] != on_plane[v];
    if (!past_u && !past_v) return clamped;
    if (past_u) {
      const GridPoint on_edge = OnEdge(clamped, v, from, to);
      if (!past_v || on_edge[v] != clamped[v]) return on_edge;
    }
    return OnEdge(clamped, u, from, to);
  }

 private:
  // Divides the way from `from` to `to` in the ratio of two distances.
  static GridPoint Between(const GridPoint& from, const GridPoint& to,
                           double before, double after) {
    return from + (to - from) * (before / (before + after + 1e-30));
  }

  // The best point of the edge that runs through `point` along `along`: turned
  // about that edge into one plane, the way is straight.
  GridPoint OnEdge(GridPoint point, int along, const GridPoint& from,
                   const GridPoint& to) const {
    const auto distance = [&](const GridPoint& end) {
      GridPoint offset = end - point;
      offset[along] = 0;
      return glm::length(offset);
    };
    point[along] = Between(from, to, distance(from), distance(to))[along];
    return Clamp(point);
  }

  GridPoint lo_;
  GridPoint hi_;
  int axis_;
};

}  // namespace airlane
