#include "engine/search/joiner.h"

#include <algorithm>
#include <array>

#include "absl/container/inlined_vector.h"
#include "engine/octree/sight.h"
#include "engine/search/string_puller.h"

namespace airlane {
namespace {

using Junction = GroupRoutes::Junction;
using Offer = GroupRoutes::Offer;

// How many times the least that it could be a joined way may be: from the
// start, from a point that a search has reached, and the whole path by that
// point.
constexpr double kLongestJoin = 1.15;
constexpr double kLongestLateJoin = 1.1;
constexpr double kLongestByLateJoin = 1.3;

// Shares of a path's length: what is worth a sight test, and what a corner must
// cost to be worth several.
constexpr double kWorthALook = 0.002;
constexpr double kWorthSliding = 0.03;

// Chooses among the junctions that one point can see. Many routes share a
// corner, so it remembers those that are hidden.
class Vantage {
 public:
  Vantage(const GroupRoutes& routes, const Octree& tree, const GridPoint& eye)
      : routes_(routes), tree_(tree), eye_(eye), blockers_(eye), hidden_{eye} {}

  void RuleOut(const GridPoint& point) { hidden_.push_back(point); }

  // The offer with the shortest way, of those that `longest_for` allows, given
  // an offer's least length.
  template <typename LongestFor>
  std::optional<Offer> Choose(LongestFor longest_for) {
    const GroupRoutes::Offers offers = routes_.OffersTo(eye_);
    std::array<double, GroupRoutes::kMostOffers> lengths;
    lengths.fill(kInfinity);
    for (size_t i = 0; i < offers.size(); ++i) {
      // Of ways that are as good, the one with fewer points is better.
      const auto& [junction, least] = offers[i];
      const double length = junction.LengthFrom(eye_) + 1e-9 * junction.left;
      lengths[i] = length > longest_for(least) ? kInfinity : length;
    }
    for (;;) {
      const auto best = static_cast<size_t>(
          std::min_element(lengths.begin(), lengths.end()) - lengths.begin());
      if (lengths[best] == kInfinity) return std::nullopt;
      lengths[best] = kInfinity;
      const auto& [junction, least] = offers[best];
      if (Sees(junction.point)) return Offer{FarthestFrom(junction), least};
    }
  }

 private:
  Junction FarthestFrom(Junction seen) {
    while (!seen.is_end()) {
      const Junction& next = routes_.After(seen);
      if (next.LengthFrom(eye_) > (1 - kWorthALook) * seen.LengthFrom(eye_) ||
          !Sees(next.point)) {
        break;
      }
      seen = next;
    }
    return seen;
  }

  bool Sees(const GridPoint& point) {
    if (std::find(hidden_.begin(), hidden_.end(), point) != hidden_.end()) {
      return false;
    }
    if (InSight(tree_, eye_, point, kClearance, blockers_)) return true;
    RuleOut(point);
    return false;
  }

  const GroupRoutes& routes_;
  const Octree& tree_;
  GridPoint eye_;
  RecentBlockers blockers_;
  absl::InlinedVector<GridPoint, GroupRoutes::kMostOffers + 3>
      hidden_;  // Or else of no use.
};

}  // namespace

bool Joiner::JoinFrom(const GridPoint& start, Line& line) {
  least_ = StraightFrom(start);
  Vantage vantage(routes_, tree_, start);
  vantage.RuleOut(target_.place.point);
  const std::optional<Offer> offer = vantage.Choose(
      [&](double least) { return kLongestJoin * std::max(least, least_); });
  if (!offer) return false;
  least_ = std::max(least_, offer->least);
  junction_ = offer->junction;
  line = {start, junction_->point};
  if (junction_->is_end()) return true;

  // Later members inherit this corner, so a sharp one is eased.
  const Junction next = routes_.After(*junction_);
  const double length = junction_->LengthFrom(start);
  if (length - next.LengthFrom(start) < kWorthSliding * length) return true;
  const GridPoint corner =
      SlideCorner({tree_, target_.band, start, next.point, false}, start,
                  junction_->point, next.point, kWorthALook * length);
  if (corner != junction_->point) {
    line = {start, corner, next.point};
    junction_ = next;
  }
  return true;
}

std::optional<GridPoint> Joiner::LookFrom(const GridPoint& point,
                                          double travelled) {
  const double straight = StraightFrom(point);
  const std::optional<Offer> offer =
      Vantage(routes_, tree_, point).Choose([&](double least) {
        // A* would not have come here if a shorter way than the second were
        // left.
        const double in_all = std::max(least - travelled, travelled + straight);
        return std::min(kLongestLateJoin * std::max(least, straight),
                        kLongestByLateJoin * in_all - travelled);
      });
  if (!offer) return std::nullopt;
  least_ = travelled + std::max(straight, offer->least);
  junction_ = offer->junction;
  return junction_->point;
}

bool Joiner::Complete(Line& line) {
  // A later search may have gone all the way.
  if (!junction_ || junction_->point != line.back()) {
    routes_.Add(line, {line.back()}, 0);
    return false;
  }
  routes_.Add(line, *junction_,
              std::max(0.0, LengthOf(line) + junction_->left - least_));
  for (Junction at = *junction_; !at.is_end();) {
    at = routes_.After(at);
    line.push_back(at.point);
  }
  target_.Trim(line);
  return true;
}

}  // namespace airlane
