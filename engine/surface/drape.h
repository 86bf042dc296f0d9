#pragma once

#include <span>
#include <vector>

#include "absl/status/status.h"
#include "engine/surface/ground.h"

namespace airlane {

// Lays a walk that is straight in the plan onto the ground, with few points.
// Between them it strays from the ground by at most kSag, except that near a
// step it may be as high as the top of that step. It always leaves head room.
//
// It reuses its memory. One thread at a time.
class Drape {
 public:
  static constexpr double kSag = 0.125;  // In voxels.

  // Fails with INTERNAL if some footing cannot be walked to from the one
  // before, so that a fault in the search never gives a walk through a wall.
  absl::Status Lay(const Ground& ground, std::span<const Footing> walk,
                   Line& line);

 private:
  struct Sample {
    double along;    // The share of the straight line.
    double ground;   // These three are heights.
    double highest;  // That the line may be at.
    double limit;    // That a step may raise `highest` to.
  };

  bool Measure(const Ground& ground, const Footing& from, const Footing& to);
  void AllowForSteps(double reach);

  // The last sample whose ground a straight line from that of `from` can reach.
  size_t Farthest(size_t from) const;

  std::vector<Sample> samples_;
  std::vector<size_t> steps_;  // Indices of samples.
};

}  // namespace airlane
