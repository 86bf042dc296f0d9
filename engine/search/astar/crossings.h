// The geometry of an A* expansion, computed for four neighbours at a time.
#pragma once

#include <array>

#include "engine/base/lanes.h"
#include "engine/octree/octree.h"

namespace airlane {

// A position in voxels from a search's origin. Floats are enough, because these
// points only steer the search. The path is computed afterwards, in doubles.
using SearchPoint = glm::vec3;

// Four boxes, with one vector for each axis, relative to a search's origin.
struct BoxLanes {
  BoxLanes(const std::array<const Box*, kLanes>& boxes, const Voxel& origin) {
    const auto corners = LoadCorners(&boxes[0]->voxels, &boxes[1]->voxels,
                                     &boxes[2]->voxels, &boxes[3]->voxels);
    for (size_t i = 0; i < 3; ++i) {
      lo[i] = OffsetFrom(origin[static_cast<int>(i)], corners[i]);
      hi[i] = OffsetFrom(origin[static_cast<int>(i)], corners[i + 3]);
    }
  }

  Lanes volume() const {
    return (hi[0] - lo[0]) * (hi[1] - lo[1]) * (hi[2] - lo[2]);
  }

  std::array<Lanes, 3> lo{};
  std::array<Lanes, 3> hi{};
};

// Four exits from one box: the points where a route would cross into each of
// four neighbours.
struct Crossings {
  // Takes the point of each portal nearest to where the line from `entry` to
  // `goal` meets its plane. A goal behind the plane is mirrored in it.
  Crossings(const VoxelBox& box,
            const std::array<const Box*, kLanes>& neighbours,
            const Voxel& origin, const SearchPoint& entry,
            const SearchPoint& goal)
      : into(neighbours) {
    const BoxLanes next(neighbours, origin);
    const SearchPoint box_lo(box.lo - origin);
    const SearchPoint box_hi(box.hi - origin);
    std::array<Lanes, 3> lo{};
    std::array<Lanes, 3> hi{};
    Lanes before;  // From `entry` to the portal's plane.
    Lanes after;   // From `goal` to the portal's plane.
    for (int axis = 0; axis < 3; ++axis) {
      const auto i = static_cast<size_t>(axis);
      lo[i] = Max(next.lo[i], box_lo[axis]);
      hi[i] = Min(next.hi[i], box_hi[axis]);
      before = Select(lo[i] == hi[i], lo[i] - entry[axis], before);
      after = Select(lo[i] == hi[i], lo[i] - goal[axis], after);
    }
    const Lanes fraction = Abs(before) / (Abs(before) + Abs(after) + 1e-6F);

    Lanes step_squared;
    Lanes rest_squared;
    for (int axis = 0; axis < 3; ++axis) {
      const auto i = static_cast<size_t>(axis);
      const Lanes at =
          Min(Max(entry[axis] + (goal[axis] - entry[axis]) * fraction, lo[i]),
              hi[i]);
      points[i] = at;
      step_squared = step_squared + (at - entry[axis]) * (at - entry[axis]);
      rest_squared = rest_squared + (at - goal[axis]) * (at - goal[axis]);
    }
    step = Sqrt(step_squared);
    rest = Sqrt(rest_squared);
  }

  SearchPoint point(size_t lane) const {
    return {points[0][lane], points[1][lane], points[2][lane]};
  }

  // Replaces one exit's point and costs.
  void Set(size_t lane, const SearchPoint& at, float new_step, float new_rest) {
    for (size_t i = 0; i < 3; ++i) points[i].Set(lane, at[static_cast<int>(i)]);
    step.Set(lane, new_step);
    rest.Set(lane, new_rest);
  }

  std::array<const Box*, kLanes> into;  // The neighbours.
  std::array<Lanes, 3> points{};
  Lanes step;  // The distance from the box's entry point to the exit.
  Lanes rest;  // The straight distance from the exit to the goal.
};

}  // namespace airlane
