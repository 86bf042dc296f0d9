#include "engine/search/reuse/route_tree.h"

#include <algorithm>
#include <array>

#include "engine/octree/sight.h"

namespace airlane {
namespace {

// A point that does not see its hint tries to join this many of the nearest
// segments, among this many of the newest.
constexpr size_t kSegmentsTried = 3;
constexpr size_t kSegmentsKept = 512;

}  // namespace

RouteTree::Corner RouteTree::Append(const GridPoint& point, Corner next) {
  corners_.push_back({{point, CostVia(point, at(next))}, next});
  return static_cast<Corner>(corners_.size() - 1);
}

RouteTree::Corner RouteTree::Add(const Line& route) {
  Corner corner = kRoot;
  for (size_t i = route.size() - 1; i-- > 0;) corner = Append(route[i], corner);
  return corners_[corner].next;
}

RouteTree::Corner RouteTree::Climb(const GridPoint& point,
                                   Corner corner) const {
  while (corner != kRoot) {
    const Corner next = corners_[corner].next;
    if (!InSight(tree_, point, at(next).point) ||
        (!zone_costs_.empty() &&
         CostVia(point, at(next)) > CostVia(point, at(corner)) + 1)) {
      break;
    }
    corner = next;
  }
  return corner;
}

std::optional<RouteTree::Corner> RouteTree::CornerFor(const GridPoint& point,
                                                      Corner hint) {
  const Corner climbed = Climb(point, hint);
  if (climbed != hint || InSight(tree_, point, at(hint).point)) return climbed;

  std::array<std::pair<double, Corner>, kSegmentsTried> nearest;
  nearest.fill({kInfinity, kRoot});
  const auto closest_on = [&](size_t corner) {
    return ClosestOnSegment(corners_[corner].mark.point,
                            at(corners_[corner].next).point, point);
  };
  for (size_t i = corners_.size() - std::min(corners_.size(), kSegmentsKept);
       i < corners_.size(); ++i) {
    std::pair entry(LengthSquared(closest_on(i) - point),
                    static_cast<Corner>(i));
    if (entry.first >= nearest.back().first) continue;
    for (auto& kept : nearest) {
      if (entry.first < kept.first) std::swap(entry, kept);
    }
  }
  for (const auto& [squared, corner] : nearest) {
    if (squared == kInfinity) break;
    const Corner next = corners_[corner].next;
    if (next != hint && InSight(tree_, point, at(next).point)) {
      return Climb(point, next);
    }
    // It joins the segment at a slant.
    const GridPoint foot = closest_on(corner);
    const GridPoint rest = at(next).point - foot;
    if (LengthSquared(rest) <= squared) continue;
    const GridPoint join = foot + ClampLength(rest, std::sqrt(squared));
    if (InSight(tree_, point, join)) return Append(join, next);
  }
  return std::nullopt;
}

RouteTree::Mark RouteTree::Ahead(const GridPoint& point, Corner corner,
                                 double distance) const {
  for (distance -= glm::distance(point, at(corner).point);
       distance > 0 && corner != kRoot; corner = corners_[corner].next) {
    const Mark& from = at(corner);
    const Mark& to = at(corners_[corner].next);
    const double length = glm::distance(from.point, to.point);
    if (distance < length) {
      const double share = distance / length;
      return {from.point + (to.point - from.point) * share,
              from.cost + (to.cost - from.cost) * share};
    }
    distance -= length;
  }
  return at(corner);
}

}  // namespace airlane
