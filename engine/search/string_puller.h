#pragma once

#include <span>
#include <vector>

#include "engine/graph/portal.h"
#include "engine/search/leeway.h"

namespace airlane {

// Moves the corner of a clear line inward along each of its legs, in steps that
// save at least `least_gain`.
GridPoint SlideCorner(const Leeway& leeway, const GridPoint& before,
                      const GridPoint& corner, const GridPoint& after,
                      double least_gain);

// Turns a corridor of boxes into a short, clear polyline.
//
// It starts from a line that is clear by construction, and takes only those
// shortcuts that its leeway allows. It reuses its memory. One thread at a time.
class StringPuller {
 public:
  // The two ends must be clear points in the first and the last box. The result
  // lasts until the next call.
  Line& Pull(const Leeway& leeway, std::span<const VoxelBox> corridor);

  // The same for an end beyond the corridor, which is in sight of the clear
  // point `exit` of the last box. It takes less care.
  Line& PullOnward(const Leeway& leeway, std::span<const VoxelBox> corridor,
                   const GridPoint& exit);

  // Drops and slides the corners of any clear line.
  void Shorten(const Leeway& leeway, Line& line);

 private:
  void Thread(const Leeway& leeway, std::span<const VoxelBox> corridor,
              const GridPoint& end);
  void Relax(const GridPoint& start, const GridPoint& end);
  void Tighten(size_t first, size_t last);
  void LayOut(const Leeway& leeway, std::span<const VoxelBox> corridor);
  void SkipBends(const Leeway& leeway);
  void SlideCorners(const Leeway& leeway, double least_gain);
  void BevelCorners(const Leeway& leeway, double least_gain);

  std::vector<Portal> portals_;
  // The start, one for each portal, and the end.
  Line crossings_;
  std::vector<size_t> bends_;  // The crossings at which the line turns.
  std::vector<size_t> old_bends_;
  std::vector<size_t> pending_;
  Line points_;
  Line bevelled_;
};

}  // namespace airlane
