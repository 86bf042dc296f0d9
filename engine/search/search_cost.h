#pragma once

#include <cstdint>

namespace airlane {

// How a search trades length for speed. Each weight multiplies an estimate of
// the distance left; with all of them at 1 it looks for the shortest corridor.
struct SearchCost {
  float straight_weight = 1.1F;
  float landmark_weight = 1.1F;  // Short routes go without landmarks.

  // Replaces `landmark_weight` when the landmarks show, from the very start,
  // that the route must wind. Such routes have few alternatives to weigh.
  float winding_weight = 1.3F;

  // Boxes of Bulk::kSpeck also get this weight, so the search tries the open
  // air beside a surface first. Pulling the string brings the path back to it.
  float speck_weight = 1.1F;

  // A search that runs long is combing a surface of tiny boxes that all look
  // alike. After `patience` expansions, and each time that count quadruples,
  // its weights grow by `haste_step`, up to `most_haste` times their first
  // values. A route that must wind gets a quarter of the patience, and a
  // patience of 0 keeps the weights fixed.
  uint32_t patience = 256;
  float haste_step = 1.25F;
  float most_haste = 2;

  // From the first such step, this weight takes the place of `speck_weight`,
  // and applies to Bulk::kSmall too.
  float small_box_weight = 1.6F;

  // Whether the weights for lesser boxes apply at all.
  bool prefers_bulk = true;

  // Multiplies the cost so far. At 0 the search is greedy.
  float travelled_weight = 1;
};

}  // namespace airlane
