// The polyline that a curve is made from, and the geometry of its corners.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "engine/octree/voxel.h"

namespace airlane {

// A point of a polyline that is to be rounded.
struct Anchor {
  GridPoint point{0};
  // How many via points this is. A curve must pass through those.
  uint32_t vias = 0;

  // Rounding may not move a pinned corner outward. That keeps the direction of
  // the segment that follows a lead-in.
  bool pinned = false;
};
using Anchors = std::vector<Anchor>;

// The turn at a point of a polyline.
struct Turn {
  Turn(const GridPoint& before, const GridPoint& at, const GridPoint& after)
      : in(UnitOrZero(at - before)),
        out(UnitOrZero(after - at)),
        sine(glm::length(out - in) / 2),
        cosine(glm::length(out + in) / 2) {}

  // An arc of radius r starts r times this before the corner.
  double tangent() const { return sine / std::max(cosine, 1e-6); }
  bool is_straight() const { return sine < 1e-7; }

  GridPoint in;
  GridPoint out;
  double sine;  // `sine` and `cosine` are of half the turn's angle.
  double cosine;
};

inline Turn TurnAt(const Anchors& anchors, size_t i) {
  return {anchors[i - 1].point, anchors[i].point, anchors[i + 1].point};
}

}  // namespace airlane
