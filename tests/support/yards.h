// Yards with one thing in them, and judged walks across them.
#pragma once

#include <glm/trigonometric.hpp>

#include "engine/search/pathfinder.h"
#include "tests/support/walking.h"

namespace airlane {

inline const PathRequest kAcross = WalkBetween({2, 0, 10}, {18, 0, 10});

// Also judges the path, if there is one.
inline Path Walk(const Snapshot& snapshot, const PathRequest& request,
                 const Walker& walker = kPerson) {
  Path path = Pathfinder().Find(snapshot, request);
  if (!path.points.empty()) {
    EXPECT_TRUE(WalkJudge(snapshot, walker).IsWalkable(path.points));
  }
  return path;
}

inline Path Walk(Level level, const PathRequest& request,
                 const Walker& walker = kPerson) {
  return Walk(Snapshot(BakeYard(std::move(level), {walker})), request, walker);
}

inline Level YardWithBox(const Vec3& lo, const Vec3& hi) {
  Level level = Yard();
  AddBoxMesh(level, lo, hi);
  return level;
}

// It rises along x, from x = 6 to a deck.
inline Level YardWithRamp(double degrees) {
  const Vec3 slope(3 / std::tan(glm::radians(degrees)), 3, 0);
  Level level = Yard();
  AddQuad(level, {6, 0, 8}, {0, 0, 4}, slope);
  AddQuad(level, Vec3(6, 0, 8) + slope, {0, 0, 4}, {14 - slope.x, 0, 0});
  return level;
}

}  // namespace airlane
