#pragma once

#include <span>
#include <vector>

#include "engine/surface/funnels.h"
#include "engine/surface/ground.h"

namespace airlane {

// Pulls walks straight in the plan. Each result runs from the start to the
// goal, and a Stride() gets from each of its footings to the next. It reuses
// its memory. One thread at a time.
class TautWalk {
 public:
  // The shortest way through the corridor, less the corners that the walker can
  // see past or cut. The corridor is neighbouring slabs, from that of `start`
  // to that of `goal`.
  const std::vector<Footing>& Pull(const Ground& ground,
                                   std::span<const Box> corridor,
                                   const Footing& start, const Footing& goal);

 private:
  // Adds the corners of the way through the corridor to the next footing ahead,
  // unless that way is longer than `longest`.
  bool AddCorners(const Ground& ground, std::span<const Box> corridor,
                  const Footing& from, double longest);

  // Tries to replace a corner that only the corridor has made, between the end
  // of the line and the next footing ahead, by those of the ground.
  bool Cut(const Ground& ground, const Footing& corner);

  Funnels funnels_;
  std::vector<Footing> line_;
  std::vector<Footing> ahead_;  // The rest of the walk, from the goal back.
  std::vector<Box> shortcut_;
};

// Whether the walker can go straight between the two.
bool InSight(const Ground& ground, const Footing& from, const Footing& to);

}  // namespace airlane
