// Applies PathRequest::goal_tolerance to a path.
#pragma once

#include <vector>

#include "engine/bake/map.h"

namespace airlane {

// Where a path counts as having arrived: within a distance of its goal, and in
// sight of it. Only the level hides a goal, because the goal may itself be an
// obstacle. World units.
struct Tolerance {
  bool IsMetAt(const Vec3& point) const;

  // Cuts the path off where it first meets the tolerance. Returns whether it
  // meets it anywhere.
  bool Trim(std::vector<Vec3>& points) const;

  const Map& map;
  double distance;
  Vec3 goal;
  Vec3 eye;      // The goal, moved out of any surface that it lies in.
  Vec3 rise{0};  // The offset from a path point to the agent's eyes.
};

}  // namespace airlane
