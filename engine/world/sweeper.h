// Sphere sweeps and collide-and-slide against exact geometry.
#pragma once

#include <vector>

#include "engine/world/access.h"
#include "engine/world/barriers.h"

namespace airlane {

// Moves one agent's sphere among the true shapes, where the voxels are too
// coarse to tell whether it fits. World units. What `barriers` refers to must
// outlive it.
class Sweeper {
 public:
  Sweeper(const Barriers& barriers, const AltitudeBand& altitude,
          double radius);

  // A blocked gap between volumes has no shape, so only the voxels can judge a
  // map that has one.
  static bool CanJudge(const Map& map) {
    return map.grid().plan().gap != Gap::kBlocked;
  }

  // Whether the agent keeps its radius there, and is within the band.
  bool Fits(const Vec3& point) const;

  // Whether an agent that fits at `from` can fly straight to `to`, which must
  // be within the band. From every shape that it approaches, it must keep its
  // radius plus `spare`, plus a margin for rounding to floats.
  bool CanFly(const Vec3& from, const Vec3& to, double spare = 0) const;

  // Flies from a point where the agent fits towards `aim`, and slides along
  // what it meets. Returns the corners of its way, starting with `from`.
  std::vector<Vec3> Slide(const Vec3& from, const Vec3& aim) const;

 private:
  Barriers barriers_;
  Aabb band_;
  double voxel_;
  double radius_;  // Includes the level's triangle_error.
};

}  // namespace airlane
