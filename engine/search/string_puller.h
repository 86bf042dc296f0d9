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
  void SlideCorners(const Octree& tree, double least_gain);
  void BevelCorners(const Octree& tree, double least_gain);

  std::vector<Portal> portals_;
  // The start, one for each portal, and the end.
  std::vector<GridPoint> crossings_;
  std::vector<size_t> bends_;  // The crossings at which the line turns.
  std::vector<size_t> old_bends_;
  std::vector<size_t> pending_;
  std::vector<GridPoint> points_;
  std::vector<GridPoint> bevelled_;
};

}  // namespace airlane
