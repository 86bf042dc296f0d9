// String pulling in three dimensions, the first step of smoothing.
#pragma once

#include <span>
#include <vector>

#include "engine/graph/portal.h"

namespace airlane {

// A short line through the portals of a corridor of boxes, which never leaves
// the corridor. It reuses its memory. One thread at a time.
class TautString {
 public:
  // The line keeps `inset` from the edges of the portals.
  void Pull(const GridPoint& start, std::span<const VoxelBox> corridor,
            const GridPoint& end, double inset);

  // The same, given the flat rectangles between the boxes.
  void PullThrough(const GridPoint& start, std::span<const VoxelBox> portals,
                   const GridPoint& end);

  // Point i is where the line enters box i, and the last is the end.
  const Line& crossings() const { return crossings_; }

  // The indices of the crossings at which the line turns, and of its two ends.
  const std::vector<size_t>& bends() const { return bends_; }

 private:
  void Relax(const GridPoint& start, const GridPoint& end);
  void Tighten(size_t first, size_t last);

  std::vector<Portal> portals_;
  Line crossings_;
  std::vector<size_t> bends_;
  std::vector<size_t> old_bends_;
  std::vector<size_t> pending_;
};

}  // namespace airlane
