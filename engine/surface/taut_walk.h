// String pulling for walks.
#pragma once

#include <span>
#include <vector>

#include "engine/surface/funnels.h"
#include "engine/surface/ground.h"

namespace airlane {

// Pulls walks straight in the plan. Each result runs from the start to the
// goal, and a TraceLine() gets from each of its footings to the next. It reuses
// its memory. One thread at a time.
class TautWalk {
 public:
  // The shortest way through the corridor, without the corners that the walker
  // can see past or cut. The corridor is a chain of neighbouring slabs, from
  // the slab of `start` to the slab of `goal`.
  const std::vector<Footing>& Pull(const Ground& ground,
                                   std::span<const Box> corridor,
                                   const Footing& start, const Footing& goal);

 private:
  // Adds to ahead_ the corners of the shortest way through the corridor, from
  // `from` to the next footing. Returns false instead if that way is longer
  // than `longest`.
  bool AddCorners(const Ground& ground, std::span<const Box> corridor,
                  const Footing& from, double longest);

  // Tries to cut a corner that is due to the choice of corridor and not to a
  // wall. It lies between line_.back() and ahead_.back(), and is replaced by
  // the corners of a shorter way.
  bool Cut(const Ground& ground, const Footing& corner);

  Funnels funnels_;
  std::vector<Footing> line_;
  std::vector<Footing> ahead_;  // The rest of the walk, from the goal back.
  std::vector<Box> shortcut_;
};

// Whether the walker can go straight between the two.
bool InSight(const Ground& ground, const Footing& from, const Footing& to);

}  // namespace airlane
