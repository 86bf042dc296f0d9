// Path smoothing for flights without zone costs.
#pragma once

#include <span>

#include "engine/search/smoothing/smoothing_space.h"
#include "engine/search/smoothing/taut_string.h"

namespace airlane {

// Turns a corridor of boxes into a short, clear polyline.
//
// It starts from a line that is clear by construction, and takes only shortcuts
// that pass a line-of-sight test. It reuses its memory. One thread at a time.
class StringPuller {
 public:
  // The two ends must be clear points in the first and the last box. The result
  // lasts until the next call.
  Line& Pull(const SmoothingSpace& space, std::span<const VoxelBox> corridor);

 private:
  void LayOut(const SmoothingSpace& space, std::span<const VoxelBox> corridor);
  void SkipBends(const SmoothingSpace& space);

  void BevelCorners(const SmoothingSpace& space, double least_gain);

  TautString string_;
  Line points_;
  Line bevelled_;
};

// Shortens any clear line by dropping and sliding its corners.
void TightenCorners(const SmoothingSpace& space, Line& line);

}  // namespace airlane
