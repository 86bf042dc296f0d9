#include "engine/curve/track.h"

namespace airlane {
namespace {

constexpr double kSharpestStep = 0.1569;  // 2 sin(9° / 2)

// The most bisections, which is enough for an arc as large as any map. A larger
// arc might never converge, since its middle can round to one of its ends.
constexpr int kDeepest = 16;

void Bisect(const Heading& from, const Heading& to, int depth, Line& samples) {
  const ArcMiddle arc(from, to);
  if ((depth > 0 && arc.is_fine) || depth == kDeepest ||
      from.point == to.point) {
    samples.push_back(to.point);
    return;
  }
  const Heading& middle = arc.heading;
  Bisect(from, middle, depth + 1, samples);
  Bisect(middle, to, depth + 1, samples);
}

}  // namespace

ArcMiddle::ArcMiddle(const Heading& from, const Heading& to) {
  const GridPoint chord = to.point - from.point;
  const GridPoint turn = from.direction - to.direction;
  // Half the chord, times the tangent of a quarter of the turn.
  const GridPoint outward =
      turn * (glm::length(chord) /
              (4 + 2 * glm::length(from.direction + to.direction)));
  heading = {from.point + chord * 0.5 + outward,
             chord == GridPoint(0) ? from.direction : glm::normalize(chord)};
  bulge = glm::length(outward);
  is_fine = glm::length(turn) <= kSharpestStep && bulge <= kMaxArcError;
}

void SampleArc(const Heading& from, const Heading& to, Line& samples) {
  Bisect(from, to, 0, samples);
}

Polyline::Polyline(const Track& track) {
  for (const Sample& sample : track) {
    via_indices.insert(via_indices.end(), sample.vias,
                       static_cast<uint32_t>(line.size()));
    line.push_back(sample.point);
  }
}

void Extend(Track& track, const Line& samples, double curvature) {
  for (const GridPoint& point : samples) {
    if (point != track.back().point) track.push_back({point, curvature});
  }
}

}  // namespace airlane
