#include "engine/curve/corner_merge.h"

#include <array>
#include <optional>

namespace airlane {
namespace {

// Where the segments a-b and d-c would meet if they were extended past `b` and
// `c`. Nothing if that is far away.
std::optional<GridPoint> Meeting(const GridPoint& a, const GridPoint& b,
                                 const GridPoint& c, const GridPoint& d) {
  const GridPoint u = UnitOrZero(b - a);
  const GridPoint w = UnitOrZero(c - d);
  const GridPoint gap = c - b;
  const double cosine = glm::dot(u, w);
  const double skew = 1 - cosine * cosine;
  if (skew < 1e-9) return std::nullopt;
  const double s = (glm::dot(gap, u) - cosine * glm::dot(gap, w)) / skew;
  const double t = (cosine * glm::dot(gap, u) - glm::dot(gap, w)) / skew;
  if (s < 0 || t < 0 || s + t > 1.8 * glm::length(gap)) return std::nullopt;
  return (b + u * s + c + w * t) * 0.5;
}

// Replaces corners `i` and `i + 1` by one, and returns whether it could.
bool MergePair(const Airspace& airspace, size_t i, Anchors& anchors) {
  const std::array old = {anchors[i - 1].point, anchors[i].point,
                          anchors[i + 1].point, anchors[i + 2].point};
  const GridPoint middle = (old[1] + old[2]) * 0.5;
  const Turn turn(old[0], middle, old[3]);
  const GridPoint outward =
      UnitOrZero(turn.in - turn.out) * glm::distance(old[1], old[2]);
  const Airspace::Requirements required{
      airspace.MinRoomFor(old),
      airspace.zone_costs.Along(old) + Airspace::kNegligibleZoneCost};
  for (const GridPoint& corner :
       {middle, old[1], old[2],
        Meeting(old[0], old[1], old[2], old[3]).value_or(middle),
        middle + outward * 0.25, middle + outward * 0.6}) {
    // Leave a little clearance for the arc that will round this corner.
    if (airspace.Allows(std::array{old[0], corner, old[3]}, required, 0.05)) {
      anchors[i].point = corner;
      anchors.erase(anchors.begin() + static_cast<ptrdiff_t>(i) + 1);
      return true;
    }
  }
  return false;
}

}  // namespace

void MergeCrowded(const Airspace& airspace, double wanted_radius,
                  Anchors& anchors) {
  const auto is_free = [](const Anchor& anchor) {
    return anchor.vias == 0 && !anchor.pinned;
  };
  std::vector<bool> failed(anchors.size());
  while (!airspace.interrupt()) {
    size_t pair = 0;
    double least = wanted_radius;
    for (size_t i = 1; i + 2 < anchors.size(); ++i) {
      if (failed[i] || !is_free(anchors[i]) || !is_free(anchors[i + 1])) {
        continue;
      }
      const double radius =
          glm::distance(anchors[i].point, anchors[i + 1].point) /
          (TurnAt(anchors, i).tangent() + TurnAt(anchors, i + 1).tangent() +
           1e-9);
      if (radius < least) {
        least = radius;
        pair = i;
      }
    }
    if (pair == 0) return;
    if (MergePair(airspace, pair, anchors)) {
      failed.erase(failed.begin() + static_cast<ptrdiff_t>(pair));
      failed[pair - 1] = failed[pair] = false;
    } else {
      failed[pair] = true;
    }
  }
}

}  // namespace airlane
