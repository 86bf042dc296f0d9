#pragma once

namespace airlane {

// How a search trades length for speed. Each weight multiplies an estimate of
// the distance left; with all of them at 1 it looks for the shortest corridor.
struct SearchCost {
  float straight_weight = 1.12F;
  float landmark_weight = 1.18F;

  // Replaces `landmark_weight` when the landmarks show, from the very start,
  // that the route must wind. Such routes have few alternatives to weigh.
  float winding_weight = 1.3F;
};

}  // namespace airlane
