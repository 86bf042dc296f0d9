#include "engine/curve/rounding.h"

#include <algorithm>
#include <array>
#include <utility>

#include "engine/base/invariant.h"
#include "engine/curve/corner_merge.h"

namespace airlane {
namespace {

// The fraction of a segment that the arcs at its two ends may use.
constexpr double kUsable = 0.96;

// Each retry shrinks an arc by this factor.
constexpr double kShrink = 0.7;

// The least tangent length. Tinier arcs would be lost in rounding.
constexpr double kSmallest = 1.0 / 256;

// Starts with every arc at its largest, and lifts or shrinks those that fail
// until none does. At worst that ends with the polyline, which is clear.
class Rounder {
 public:
  Rounder(const Airspace& airspace, const Anchors& anchors, double least_radius,
          double wanted_radius)
      : airspace_(airspace), least_radius_(least_radius) {
    for (const Anchor& anchor : anchors) {
      corners_.push_back({anchor, anchor.point});
    }
    const size_t last = anchors.size() - 1;
    std::vector<double> wanted_lengths(anchors.size());
    for (size_t i = 1; i < last; ++i) {
      const double tangent = TurnAt(anchors, i).tangent();
      wanted_lengths[i] = wanted_radius * std::max(tangent, 0.1);
      corners_[i].shortest = std::max(kSmallest, 1.1 * least_radius * tangent);
      corners_[i].tangent_length = wanted_lengths[i];
    }
    for (size_t i = 1; i <= last; ++i) {
      const std::array leg = {anchors[i - 1].point, anchors[i].point};
      corners_[i].room = airspace.MinRoomFor(leg);
      const double share = kUsable * LengthOf(leg) /
                           (wanted_lengths[i - 1] + wanted_lengths[i] + 1e-300);
      for (const size_t end : {i - 1, i}) {
        double& length = corners_[end].tangent_length;
        length = std::min(length, share * wanted_lengths[end]);
      }
    }
    for (Corner& corner : corners_) corner.Resize(corner.tangent_length);
  }

  void Run(Track& track) {
    do {
      Settle();
    } while (!CheckAll());

    for (size_t i = 1; i < corners_.size(); ++i) {
      const Corner& corner = corners_[i];
      if (corner.is_sharp()) {
        Extend(track, {corner.apex}, 0);
        track.back().stop = i + 1 < corners_.size() && !TurnOf(i).is_straight();
        track.back().vias += corner.anchor.vias;
        continue;
      }
      Extend(track, {corner.arc.front()}, 0);
      Extend(track, corner.arc, TurnOf(i).tangent() / corner.tangent_length);
      track[track.size() - 1 - corner.arc.size() / 2].vias +=
          corner.anchor.vias;
    }
  }

 private:
  struct Corner {
    bool is_sharp() const { return tangent_length == 0; }
    double lifted_by() const { return glm::distance(apex, anchor.point); }

    void Resize(double length) {
      tangent_length = length < kSmallest ? 0 : length;
      lift = anchor.vias > 0 ? 1 : 0;
    }
    void Shrink() {
      Resize(tangent_length <= shortest
                 ? 0
                 : std::max(shortest, tangent_length * kShrink));
    }
    void Retry() {
      if (lift < 1 && !anchor.pinned) {
        lift += 0.5;
      } else {
        Shrink();
      }
    }

    Anchor anchor;
    GridPoint apex;             // Where its legs meet, once it is lifted.
    double tangent_length = 0;  // From there to either end of the arc.
    double shortest = 0;        // The tangent length for the least radius.
    double lift = 0;            // At 1 the arc passes through the anchor.
    double room = 0;            // The clearance to keep on the segment before.
    Line arc{};
  };

  Turn TurnOf(size_t i) const {
    return {corners_[i - 1].apex, corners_[i].apex, corners_[i + 1].apex};
  }

  // Where a corner's arc would end on the polyline, towards a neighbour.
  GridPoint OnLeg(size_t corner, size_t neighbour) const {
    const GridPoint& point = corners_[corner].anchor.point;
    return point + UnitOrZero(corners_[neighbour].anchor.point - point) *
                       corners_[corner].tangent_length;
  }

  // Computes the lifted apexes. It iterates, because lifting a corner changes
  // its neighbours' angles, and so their lifts.
  void Settle() {
    for (int round = 0; round < 64; ++round) {
      double most_moved = 0;
      for (size_t i = 1; i + 1 < corners_.size(); ++i) {
        Corner& corner = corners_[i];
        const Turn turn = TurnOf(i);
        const GridPoint apex =
            corner.anchor.point +
            (turn.in - turn.out) *
                (corner.lift * corner.tangent_length / (2 + 2 * turn.cosine));
        most_moved = std::max(most_moved, glm::distance(apex, corner.apex));
        corner.apex = apex;
      }
      if (most_moved < 1e-9) return;
    }
  }

  // Tests every segment and arc, and lifts or shrinks the corners of those that
  // fail. Returns whether all passed.
  bool CheckAll() {
    std::vector<bool> to_shrink(corners_.size());
    std::vector<bool> to_retry(corners_.size());
    for (size_t i = 1; i < corners_.size(); ++i) {
      if (!IsLegGood(i)) {
        const auto blame = [&](size_t end) {
          return std::pair(corners_[end].lifted_by(),
                           corners_[end].tangent_length);
        };
        to_shrink[blame(i - 1) > blame(i) ? i - 1 : i] = true;
      }
      to_retry[i] = !corners_[i].is_sharp() && !DrawArc(i);
    }
    bool all_good = true;
    for (size_t i = 0; i < corners_.size(); ++i) {
      // Shrinking a neighbour may fix this arc, so wait for that first.
      const bool waits = (i > 0 && to_shrink[i - 1]) ||
                         (i + 1 < corners_.size() && to_shrink[i + 1]);
      if (to_shrink[i]) {
        corners_[i].Shrink();
      } else if (to_retry[i] && !waits) {
        corners_[i].Retry();
      }
      all_good = all_good && !to_shrink[i] && !to_retry[i];
    }
    return all_good;
  }

  bool IsLegGood(size_t i) const {
    const Corner& from = corners_[i - 1];
    const Corner& to = corners_[i];
    if (from.lifted_by() == 0 && to.lifted_by() == 0) return true;
    const GridPoint leg = to.apex - from.apex;
    const GridPoint way = UnitOrZero(leg);

    return from.tangent_length + to.tangent_length <= 0.99 * glm::length(leg) &&
           airspace_.Allows(std::array{from.apex + way * from.tangent_length,
                                       to.apex - way * to.tangent_length},
                            {to.room, airspace_.MaxZoneCostFor(std::array{
                                          OnLeg(i - 1, i), OnLeg(i, i - 1)})});
  }

  bool DrawArc(size_t i) {
    Corner& corner = corners_[i];
    const Turn turn = TurnOf(i);
    const double radius = corner.tangent_length / turn.tangent();
    if (radius < std::max(least_radius_, kSmallest)) return false;
    const Heading from{corner.apex - turn.in * corner.tangent_length, turn.in};
    corner.arc = {from.point};
    SampleArc(from, {corner.apex + turn.out * corner.tangent_length, turn.out},
              corner.arc);
    if (corner.anchor.vias > 0) {
      GridPoint& middle = corner.arc[corner.arc.size() / 2];
      if (glm::distance(middle, corner.anchor.point) > kRounding / 16) {
        return false;
      }
      middle = corner.anchor.point;
    }
    const std::array replaced = {OnLeg(i, i - 1), corner.anchor.point,
                                 OnLeg(i, i + 1)};
    return airspace_.Allows(corner.arc,
                            {std::min(corner.room, corners_[i + 1].room),
                             airspace_.MaxZoneCostFor(replaced)},
                            turn.is_straight() ? 0 : kMaxArcError);
  }

  const Airspace& airspace_;
  double least_radius_;
  std::vector<Corner> corners_;
};

}  // namespace

void Round(const Airspace& airspace, const FlightLimits& limits,
           Anchors anchors, Track& track) {
  AIRLANE_ASSERT(!anchors.empty() && !track.empty());
  // A radius above the tightest leaves some acceleration for changing speed.
  const double wanted_radius = 1.5 * limits.RadiusAt(limits.max_speed);
  const double least_radius = limits.turn_radius;
  MergeCrowded(airspace, std::max(wanted_radius / 2, 2 * least_radius),
               anchors);
  track.back().vias += anchors.front().vias;
  Rounder(airspace, anchors, least_radius, std::max(wanted_radius, 1.0))
      .Run(track);
}

}  // namespace airlane
