// Tells how long an agent has gone without getting nearer to its goal. It is a
// public header only because PathFollower holds one.
#pragma once

#include <algorithm>

namespace airlane {

// It is told of the distance that the agent gains along its path, so a new path
// neither counts as progress nor restarts the clock.
class ProgressWatch {
 public:
  // A net gain of `enough` is progress. Ground that the agent has lost counts
  // against it, up to eight times that.
  void Note(double gain, double enough, double seconds) {
    gained_ = std::max(gained_ + gain, -8 * enough);
    stalled_seconds_ += seconds;
    if (gained_ >= enough) *this = {};
  }

  double stalled_seconds() const { return stalled_seconds_; }

 private:
  double gained_ = 0;
  double stalled_seconds_ = 0;
};

}  // namespace airlane
