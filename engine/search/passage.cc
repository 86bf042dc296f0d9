#include "engine/search/passage.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "engine/base/status_macros.h"
#include "engine/octree/sight.h"
#include "engine/search/joiner.h"
#include "engine/search/landmark_guide.h"
#include "engine/search/splice.h"

namespace airlane {
namespace {

using Outcome = RouteFinder::Outcome;
using Zones = RouteFinder::Zones;

// The expansions after which it is worth asking whether there is a route.
constexpr uint32_t kLongSearch = 256;

// How many times as long detours may make the route through the bare level, and
// an earlier path. A search of the whole would often do no better for either.
constexpr double kLongestMend = 1.01;
constexpr double kLongestRepath = 1.05;

// How many times the least length a repath may be, if its ends have shifted.
// The earlier path is then no measure, since small shifts add up.
constexpr double kLongestShifted = 1.15;

// A toll, as a share of the length, that is not worth another search.
constexpr double kTrifle = 1e-3;

class Passage {
 public:
  Passage(const LegSetting& setting, const Place& start, const Target& target,
          Precedents& precedents, RouteFinder& finder, Line& line)
      : view_(setting.space.view),
        connectivity_(setting.space.connectivity),
        tolls_(setting.tolls),
        interrupt_(setting.interrupt),
        start_(start),
        target_(target),
        precedents_(precedents),
        finder_(finder),
        line_(line) {
    if (precedents.group != nullptr) {
      joiner_.emplace(*precedents.group, view_.tree(), target);
    }
  }

  absl::StatusOr<Outcome> FindLine() {
    if (finder_.options() != SearchOptions()) {
      return Search(tolls_.empty() ? Zones::kOverlooked : Zones::kPriced);
    }
    AIRLANE_ASSIGN_OR_RETURN(const Outcome outcome, FindShortLine());
    if (joiner_ && outcome == Outcome::kArrived) {
      precedents_.used = joiner_->Complete(line_);
    }
    // Pricing zones is slow, and most routes pass none.
    if (outcome != Outcome::kArrived || tolls_.Along(line_) == 0) {
      return outcome;
    }
    precedents_.used = false;
    return FindCheaperLine();
  }

 private:
  // A search knows what a route costs only to within a tenth or so, until it is
  // smoothed. So the short line, the priced one and one that goes round the
  // zones are all smoothed, and then compared.
  absl::StatusOr<Outcome> FindCheaperLine() {
    Line best = line_;
    finder_.Economize(view_, target_, best);
    for (const Zones zones : {Zones::kPriced, Zones::kShunned}) {
      AIRLANE_ASSIGN_OR_RETURN(
          const Outcome outcome,
          finder_.Find(view_, start_, target_, zones, interrupt_, line_));
      if (outcome != Outcome::kArrived) {
        if (zones == Zones::kPriced) return outcome;
        break;
      }
      const bool went_round = tolls_.Along(line_) < kTrifle * LengthOf(line_);
      if (tolls_.CostOf(line_) < tolls_.CostOf(best)) best = line_;
      if (went_round) break;
    }
    line_ = std::move(best);
    return Outcome::kArrived;
  }

  // That of a group's member may end at a junction.
  absl::StatusOr<Outcome> FindShortLine() {
    if (SeesStraightTo(view_)) return Outcome::kArrived;
    if (connectivity_.knows_enclosures() &&
        !connectivity_.MayConnect(view_, start_.box, target_.place.box)) {
      return Sealed();
    }
    precedents_.used =
        joiner_ ? joiner_->JoinFrom(start_.point, line_) : MendEarlierPath();
    if (precedents_.used) return Outcome::kArrived;
    return SearchAfresh();
  }

  bool MendEarlierPath() {
    const auto connects = [this] { return Connects(); };
    const Line& earlier = precedents_.earlier;
    if (earlier.empty() ||
        !Splice(earlier, start_.point, target_, precedents_.shortfall, line_) ||
        (!IsRestOf(earlier, line_) &&
         LengthOf(line_) > kLongestShifted * LeastLength()) ||
        !finder_.Mend(view_, kLongestRepath, connects, interrupt_, line_)) {
      return false;
    }
    finder_.Shorten(view_, target_, line_);
    return true;
  }

  // Roughly the least that a route can be, by the straight line or the
  // landmarks.
  double LeastLength() const {
    const Voxel origin(start_.point);
    const double guided =
        LandmarkGuide(view_, target_, origin)
            .Estimate(start_.box,
                      SearchPoint(start_.point - GridPoint(origin)));
    return std::max(guided, glm::distance(start_.point, target_.place.point));
  }

  absl::StatusOr<Outcome> SearchAfresh() {
    if (view_.has_obstacles() && !target_.band.is_limited()) {
      if (const std::optional<Outcome> settled = Reconnoitre()) {
        return *settled;
      }
    }
    return Search(Zones::kOverlooked);
  }

  absl::StatusOr<Outcome> Search(Zones zones) {
    if (view_.has_obstacles() && !Connects()) return Sealed();
    return Find(view_, start_, target_, zones, interrupt_);
  }

  // A member of a group keeps a lookout for the routes of the others.
  absl::StatusOr<Outcome> Find(const View& view, const Place& start,
                               const Target& target, Zones zones,
                               Interrupt interrupt) {
    if (!joiner_) {
      return finder_.Find(view, start, target, zones, interrupt, line_);
    }
    Joiner& joiner = *joiner_;
    const auto lookout = [&](const GridPoint& point, double travelled) {
      return joiner.LookFrom(point, travelled);
    };
    return finder_.Find(view, start, target, zones, interrupt, line_, lookout);
  }

  // Takes no account of the band.
  bool Connects() {
    if (!connected_) {
      connected_ =
          connectivity_
              .Connects(view_, start_.box, target_.place.box, interrupt_)
              .value_or(false);
    }
    return *connected_;
  }

  Outcome Sealed() {
    line_.clear();
    return Outcome::kExhausted;
  }

  // Obstacles break the sky into many boxes, yet lie on few routes. So this
  // takes the route through the bare level and mends it, or else asks whether
  // there is any route at all. Returns nothing unless that settles it.
  std::optional<Outcome> Reconnoitre() {
    const auto connects = [this] { return Connects(); };
    const View baked(view_.layer());
    bool arrived = true;
    if (!SeesStraightTo(baked)) {
      const auto in_baked = [&](const Place& place) {
        return Place{place.point,
                     baked.tree().BoxAt(Voxel(place.point)).value_or(Box())};
      };
      const Target aim{in_baked(target_.place)};
      const auto in_vain = [&] {
        return interrupt_() ||
               (finder_.expanded() >= kLongSearch && !connects());
      };
      arrived = Find(baked, in_baked(start_), aim, Zones::kOverlooked, in_vain)
                    .value_or(Outcome::kOutOfBudget) == Outcome::kArrived;
      if (interrupt_()) return Sealed();
      if (arrived &&
          finder_.Mend(view_, kLongestMend, connects, interrupt_, line_)) {
        return Outcome::kArrived;
      }
    }
    if (!connects()) return Sealed();
    if (arrived) return std::nullopt;
    KeepClearPart(view_.tree(), line_);
    return Outcome::kOutOfBudget;
  }

  // Leaves that line in line_.
  bool SeesStraightTo(const View& view) {
    line_ = {start_.point, target_.place.point};
    return InSight(view.tree(), line_[0], line_[1]);
  }

  const View& view_;
  const Connectivity& connectivity_;
  const Tolls& tolls_;
  Interrupt interrupt_;
  const Place& start_;
  const Target& target_;
  Precedents& precedents_;
  RouteFinder& finder_;
  Line& line_;
  std::optional<bool> connected_;
  std::optional<Joiner> joiner_;  // For a member of a group.
};

}  // namespace

absl::StatusOr<Outcome> FindPassage(const LegSetting& setting,
                                    const Place& start, const Target& target,
                                    Precedents& precedents, RouteFinder& finder,
                                    Line& line) {
  return Passage(setting, start, target, precedents, finder, line).FindLine();
}

}  // namespace airlane
