// Levels to walk in, and a slow, obvious judge of walks. All have y up.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <span>

#include "tests/support/oracle.h"
#include "tests/support/scenes.h"

namespace airlane {

inline constexpr double kYardVoxel = 0.25;
inline constexpr Walker kPerson{.radius = 0.4, .height = 1.8, .step = 0.4};

// A floor of two triangles at y = 0, from the origin to 20 along x and z.
Level Yard();

// With voxels of kYardVoxel, bounds that reach past the yard and to y = 12, and
// one layer.
MapPtr BakeYard(Level level, std::vector<Walker> walkers = {kPerson},
                double radius = 0.5);

inline PathRequest WalkBetween(const Vec3& start, const Vec3& goal) {
  return {.start = start, .goal = goal, .locomotion = Locomotion::kWalk};
}

// Judges by the true shapes of a snapshot's level and enabled obstacles.
class WalkJudge {
 public:
  WalkJudge(const Snapshot& snapshot, const Walker& walker);

  // Whether there is ground under, and room above, points that are half a voxel
  // apart along all of the polyline.
  testing::AssertionResult IsWalkable(std::span<const Vec3> points) const;

  // Whether each leg of a mixed route keeps its promise, and they join up.
  testing::AssertionResult IsSound(const Path& route, double radius) const;

 private:
  bool Touches(const Vec3& from, const Vec3& to) const;
  bool HasGround(const Vec3& feet) const;

  // Null if the walker can be there.
  const char* FaultAt(const Vec3& feet) const;

  Oracle oracle_;
  Walker walker_;
  double voxel_;
};

class RandomYardTest : public SeededTest {
 protected:
  // A world of a yard with ramps, stairs, decks, beams and shapes of all kinds,
  // at an odd voxel size and for one random walker. It has some obstacles.
  std::unique_ptr<World> RandomYard();

  AddObstacle RandomProp(const std::string& name);

  // Its ends are anywhere, and snap.
  PathRequest RandomWalk();

 private:
  void AddRandomStructure(Level& level, const Walker& walker);
};

}  // namespace airlane
