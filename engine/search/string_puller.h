#pragma once

#include <span>
#include <vector>

#include "engine/graph/portal.h"
#include "engine/octree/octree.h"

namespace airlane {

// Turns a corridor of boxes into a short, clear polyline.
//
// It starts from a line that is clear by construction, and takes only those
// shortcuts that InSight() allows. It reuses its memory. One thread at a time.
class StringPuller {
 public:
  // `start` and `end` must be clear points in the first and the last box. The
  // result lasts until the next call.
  std::vector<GridPoint>& Pull(const Octree& tree,
                               std::span<const VoxelBox> corridor,
                               const GridPoint& start, const GridPoint& end);

 private:
  void Relax(const GridPoint& start, const GridPoint& end);
  void Tighten(size_t first, size_t last);
  void LayOut(std::span<const VoxelBox> corridor);
  void SkipBends(const Octree& tree);
  void CutCorners(const Octree& tree);

  std::vector<Portal> portals_;
  std::vector<GridPoint>
      crossings_;              // The start, one for each portal, the end.
  std::vector<size_t> bends_;  // The crossings at which the line turns.
  std::vector<size_t> old_bends_;
  std::vector<size_t> pending_;
  std::vector<GridPoint> points_;
};

}  // namespace airlane
