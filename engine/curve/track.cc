#include "engine/curve/track.h"

namespace airlane {
namespace {

constexpr double kSharpestStep = 0.1569;  // 2 sin(9° / 2)

void Bisect(const Heading& from, const Heading& to, bool must_split,
            Line& samples) {
  const GridPoint chord = to.point - from.point;
  const GridPoint turn = from.direction - to.direction;
  // Half the chord, times the tangent of a quarter of the turn.
  const GridPoint bulge =
      turn * (glm::length(chord) /
              (4 + 2 * glm::length(from.direction + to.direction)));
  const bool is_fine = !must_split && glm::length(turn) <= kSharpestStep &&
                       glm::length(bulge) <= kStray;
  if (is_fine || chord == GridPoint(0)) {
    samples.push_back(to.point);
    return;
  }
  const Heading middle{from.point + chord * 0.5 + bulge, glm::normalize(chord)};
  Bisect(from, middle, false, samples);
  Bisect(middle, to, false, samples);
}

}  // namespace

void SampleArc(const Heading& from, const Heading& to, Line& samples) {
  Bisect(from, to, true, samples);
}

void Extend(Track& track, const Line& samples, double curvature) {
  for (const GridPoint& point : samples) {
    if (point != track.back().point) track.push_back({point, curvature});
  }
}

}  // namespace airlane
