// Gives heights to a walk that was planned in two dimensions.
#pragma once

#include <span>
#include <vector>

#include "absl/status/status.h"
#include "engine/surface/ground.h"

namespace airlane {

// Lays a walk that is straight in the plan onto the ground, with few points.
// Between those points, the line strays from the ground by at most kSag, except
// that near a step it may be as high as the top of that step. It always leaves
// head room.
//
// It reuses its memory. One thread at a time.
class Drape {
 public:
  static constexpr double kSag = 0.125;  // In voxels.

  // Stores the result in `line`. Fails with INTERNAL if a footing cannot be
  // walked to from the previous one, so that a bug in the search never yields a
  // walk through a wall.
  absl::Status Lay(const Ground& ground, std::span<const Footing> walk,
                   Line& line);

 private:
  struct Sample {
    double along;    // The position on the segment, from 0 to 1.
    double ground;   // The height of the ground there.
    double highest;  // The greatest height that the line may have there.
    double limit;    // The most that a nearby step may raise `highest` to.
  };

  bool Measure(const Ground& ground, const Footing& from, const Footing& to);
  void AllowForSteps(double reach);

  // The last sample that a straight line from sample `from` can reach while it
  // stays within the allowed heights of the samples between.
  size_t Farthest(size_t from) const;

  std::vector<Sample> samples_;
  std::vector<size_t> steps_;  // The indices of the samples at a step's edge.
};

}  // namespace airlane
