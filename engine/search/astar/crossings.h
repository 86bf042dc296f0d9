#pragma once

#include <array>
#include <cstring>

#include "engine/base/lanes.h"
#include "engine/octree/octree.h"

namespace airlane {

// A position in voxels from a search's origin. These only steer the search:
// the path itself is laid out afterwards, in doubles.
using SearchPoint = glm::vec3;

// Four boxes, by axis and measured from a search's origin.
struct BoxLanes {
  BoxLanes(const std::array<const Box*, kLanes>& boxes, const Voxel& origin) {
    // Two overlapping loads take all six numbers of a box.
    const auto load = [&](size_t lane, size_t first) {
      IntLanes four;
      std::memcpy(&four,
                  reinterpret_cast<const char*>(&boxes[lane]->voxels) +
                      first * sizeof(int),
                  sizeof(four));
      return four;
    };
    const auto low = Transpose(load(0, 0), load(1, 0), load(2, 0), load(3, 0));
    const auto high = Transpose(load(0, 2), load(1, 2), load(2, 2), load(3, 2));
    for (size_t i = 0; i < 3; ++i) {
      lo[i] = ToFloat(low[i] - origin[static_cast<int>(i)]);
      hi[i] = ToFloat(high[i + 1] - origin[static_cast<int>(i)]);
    }
  }

  Lanes volume() const {
    return (hi[0] - lo[0]) * (hi[1] - lo[1]) * (hi[2] - lo[2]);
  }

  std::array<Lanes, 3> lo{};
  std::array<Lanes, 3> hi{};
};

// Where a flight would leave one box for each of four neighbours.
struct Crossings {
  // Takes the point of each portal nearest to where the line from `entry` to
  // `goal` meets its plane. A goal behind the plane is mirrored in it.
  Crossings(const VoxelBox& box,
            const std::array<const Box*, kLanes>& neighbours,
            const Voxel& origin, const SearchPoint& entry,
            const SearchPoint& goal)
      : into(neighbours) {
    const BoxLanes beyond(neighbours, origin);
    const SearchPoint box_lo(box.lo - origin);
    const SearchPoint box_hi(box.hi - origin);
    std::array<Lanes, 3> lo{};
    std::array<Lanes, 3> hi{};
    Lanes before{};
    Lanes after{};
    for (int axis = 0; axis < 3; ++axis) {
      const auto i = static_cast<size_t>(axis);
      lo[i] = Max(beyond.lo[i], Splat(box_lo[axis]));
      hi[i] = Min(beyond.hi[i], Splat(box_hi[axis]));
      before = lo[i] == hi[i] ? lo[i] - entry[axis] : before;
      after = lo[i] == hi[i] ? lo[i] - goal[axis] : after;
    }
    const Lanes share = Abs(before) / (Abs(before) + Abs(after) + 1e-6F);

    Lanes step_squared{};
    Lanes rest_squared{};
    for (int axis = 0; axis < 3; ++axis) {
      const auto i = static_cast<size_t>(axis);
      const Lanes at = Min(
          Max(entry[axis] + (goal[axis] - entry[axis]) * share, lo[i]), hi[i]);
      points[i] = at;
      step_squared += (at - entry[axis]) * (at - entry[axis]);
      rest_squared += (at - goal[axis]) * (at - goal[axis]);
    }
    step = Sqrt(step_squared);
    rest = Sqrt(rest_squared);
  }

  SearchPoint point(size_t lane) const {
    return {points[0][lane], points[1][lane], points[2][lane]};
  }

  void Set(size_t lane, const SearchPoint& at, float its_step, float its_rest) {
    for (size_t i = 0; i < 3; ++i) points[i][lane] = at[static_cast<int>(i)];
    step[lane] = its_step;
    rest[lane] = its_rest;
  }

  std::array<const Box*, kLanes> into;
  std::array<Lanes, 3> points{};
  Lanes step{};  // The distance from the entry.
  Lanes rest{};  // The straight distance to the goal.
};

}  // namespace airlane
