#include "engine/search/joiner.h"

#include <algorithm>

#include "engine/octree/sight.h"
#include "engine/search/offers.h"
#include "engine/search/string_puller.h"

namespace airlane {
namespace {

using Junction = GroupRoutes::Junction;
using Offer = Offers::Offer;

// How many times the least that it could be a joined way may be: from the
// start, from a point that a search has reached, and the whole path by that
// point.
constexpr float kLongestJoin = 1.15F;
constexpr float kLongestLateJoin = 1.1F;
constexpr float kLongestByLateJoin = 1.3F;

// Shares of a path's length: what is worth a sight test, and what a corner must
// cost to be worth several.
constexpr double kWorthALook = 0.002;
constexpr double kWorthSliding = 0.03;

}  // namespace

bool Joiner::JoinFrom(const GridPoint& start, Line& line) {
  if (routes_.empty()) return false;
  least_ = StraightFrom(start);
  Offers offers(routes_, start);
  offers.RuleOut(target_.place.point);
  offers.KeepNoLongerThan(
      kLongestJoin * Max(offers.least(), Splat(static_cast<float>(least_))));
  const std::optional<Offer> offer = BestInSight(start, offers);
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
  if (routes_.empty()) return std::nullopt;
  const double straight = StraightFrom(point);
  Offers offers(routes_, point);
  const Lanes behind = Splat(static_cast<float>(travelled));
  const Lanes ahead = Splat(static_cast<float>(straight));
  // A* would not have come here if a shorter way than the second were left.
  const Lanes in_all = Max(offers.least() - behind, behind + ahead);
  offers.KeepNoLongerThan(Min(kLongestLateJoin * Max(offers.least(), ahead),
                              kLongestByLateJoin * in_all - behind));
  const std::optional<Offer> offer = BestInSight(point, offers);
  if (!offer) return std::nullopt;
  least_ = travelled + std::max(straight, offer->least);
  junction_ = offer->junction;
  return junction_->point;
}

std::optional<Offer> Joiner::BestInSight(const GridPoint& eye,
                                         Offers& offers) const {
  const auto rule_out = [&](const Cube& cube) { offers.RuleOutBehind(cube); };
  std::optional<Offer> offer;
  do {
    offer = offers.TakeBest();
  } while (offer &&
           !InSight(tree_, eye, offer->junction.point, kClearance, rule_out));
  if (!offer) return std::nullopt;

  // The corners after it give shorter ways, so any on offer have failed.
  for (Junction& seen = offer->junction; !seen.is_end();) {
    const Junction& next = routes_.After(seen);
    if (offers.Knows(next.point) ||
        next.LengthFrom(eye) > (1 - kWorthALook) * seen.LengthFrom(eye) ||
        !InSight(tree_, eye, next.point)) {
      break;
    }
    seen = next;
  }
  return offer;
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
