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

// Joins the route at the last of its corners that the line has passed already.
Junction Joiner::CutLoop(Junction onto, Line& line) const {
  for (Junction at = onto; line.size() > 2 && !at.is_end();) {
    at = routes_.After(at);
    const auto passed = std::find(line.begin() + 1, line.end() - 1, at.point);
    if (passed == line.end() - 1) continue;
    line.erase(passed + 1, line.end());
    onto = at;
  }
  return onto;
}

// Drops corners of the line and of the route for as long as they meet at a
// sharp angle, or in one point twice, and there is a clear way across.
Junction Joiner::CutUTurn(Junction onto, Line& line) const {
  const auto last_corner = [&] { return line.end() - 2; };
  const auto is_needless = [&](const GridPoint& before, const GridPoint& corner,
                               const GridPoint& after) {
    return glm::dot(corner - before, after - corner) <= 0 &&
           InSight(tree_, before, after);
  };
  for (;;) {
    if (line.size() > 2 &&
        is_needless(*(last_corner() - 1), *last_corner(), onto.point)) {
      line.erase(last_corner());
    } else if (!onto.is_end() && is_needless(*last_corner(), onto.point,
                                             routes_.After(onto).point)) {
      onto = routes_.After(onto);
      line.back() = onto.point;
    } else {
      return onto;
    }
  }
}

bool Joiner::Complete(Line& line) {
  // A later search may have gone all the way.
  if (!junction_ || junction_->point != line.back()) {
    routes_.Add(line, {line.back()}, 0);
    return false;
  }
  Junction at = CutUTurn(CutLoop(*junction_, line), line);
  routes_.Add(line, at, std::max(0.0, LengthOf(line) + at.left - least_));
  while (!at.is_end()) {
    at = routes_.After(at);
    line.push_back(at.point);
  }
  return true;
}

}  // namespace airlane
