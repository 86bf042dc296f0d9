// Tells when an agent needs a new path: it gets no nearer to its goal, or its
// target has moved. Agents share this with PathFollower and Chaser, which is
// the only reason that it is a public header.
#pragma once

#include <algorithm>

namespace airlane {

// Whether a target that is `distance` away has moved too far from the goal of
// the path. A far target may move more, since the start of the path stays good.
inline bool HasDrifted(double drift, double distance, double least_move,
                       double share_of_distance) {
  return drift > std::max(least_move, share_of_distance * distance);
}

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
