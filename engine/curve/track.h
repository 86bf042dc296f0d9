// A curve of straight lines and circular arcs, held as samples in grid space.
// Only sums, products and square roots go into it, so that every processor
// gives the same one.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/octree/voxel.h"

namespace airlane {

// The most that an arc bulges beyond its samples, in voxels.
inline constexpr double kMaxArcError = 1.0 / 128;

struct Sample {
  GridPoint point{0};
  double curvature = 0;    // Of the stretch that leads to this sample.
  bool stop = false;       // The agent has to stop here to turn.
  uint32_t vias = 0;       // How many via points this is.
  GridPoint direction{0};  // Zero if it is left to follow from the points.
};
using Track = std::vector<Sample>;

// A track's points, and the index among them of each via point.
struct Polyline {
  explicit Polyline(const Track& track);

  Line line;
  std::vector<uint32_t> via_indices;
};

// A place on a curve, and its unit direction there.
struct Heading {
  GridPoint point;
  GridPoint direction;
};

// Appends the samples of an arc of at most half a circle, leaving out its
// start. Each step turns by at most 9°, and one sample is the arc's middle.
void SampleArc(const Heading& from, const Heading& to, Line& samples);

// The middle of an arc of at most half a circle, and how far that lies from the
// chord.
struct ArcMiddle {
  ArcMiddle(const Heading& from, const Heading& to);

  Heading heading;
  double bulge;
  bool is_fine;  // SampleArc() would not divide the arc.
};

void Extend(Track& track, const Line& samples, double curvature);

}  // namespace airlane
