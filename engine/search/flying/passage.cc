#include "engine/search/flying/passage.h"

#include <algorithm>
#include <utility>

#include "engine/base/status_macros.h"
#include "engine/octree/sight.h"
#include "engine/search/astar/landmark_guide.h"
#include "engine/search/reuse/splice.h"

namespace airlane {
namespace {

using Outcome = RouteFinder::Outcome;
using Zones = RouteFinder::Zones;

// How many times as long detours may make an earlier path.
constexpr double kLongestRepath = 1.05;

// How many times the least length a repath may be, if its ends have shifted.
// The earlier path is then no measure, since small shifts add up.
constexpr double kLongestShifted = 1.15;

// A toll, as a share of the length, that is not worth another search.
constexpr double kNegligibleToll = 1e-3;

class PassageFinder {
 public:
  PassageFinder(const LegSetting& setting, const Place& start,
                const Target& target, RouteFinder& finder, Line& line)
      : setting_(setting),
        view_(setting.view),
        tolls_(setting.tolls),
        start_(start),
        target_(target),
        finder_(finder),
        line_(line) {}

  absl::StatusOr<Passage> Find(const EarlierPath& earlier) {
    Passage passage;
    if (finder_.options() != SearchOptions()) {
      AIRLANE_ASSIGN_OR_RETURN(
          passage.outcome,
          Search(tolls_.empty() ? Zones::kOverlooked : Zones::kPriced));
      return passage;
    }

    line_ = {start_.point, target_.place.point};
    if (!InSight(view_.tree(), line_[0], line_[1])) {
      passage.reused = JoinGroup() || MendEarlierPath(earlier);
      if (!passage.reused) {
        AIRLANE_ASSIGN_OR_RETURN(passage.outcome, Search(Zones::kOverlooked));
        if (passage.outcome != Outcome::kArrived) return passage;
        if (setting_.group != nullptr) setting_.group->routes.Add(line_);
      }
    }

    // Pricing zones is slow, and most routes pass none.
    if (tolls_.Along(line_) == 0) return passage;
    AIRLANE_ASSIGN_OR_RETURN(const Outcome outcome, FindCheaperLine());
    return Passage{outcome};
  }

 private:
  bool JoinGroup() {
    return setting_.group != nullptr &&
           setting_.group->routes.Join(view_.tree(), start_.point,
                                       target_.place.point, line_);
  }

  bool MendEarlierPath(const EarlierPath& earlier) {
    if (earlier.line.empty() ||
        !Splice(earlier.line, start_.point, target_, earlier.shortfall,
                line_) ||
        (!IsRestOf(earlier.line, line_) &&
         LengthOf(line_) > kLongestShifted * LeastLength()) ||
        !finder_.Mend(view_, kLongestRepath, setting_.interrupt, line_)) {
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

  // One search shows all that the band seals off from a start. For the next
  // such target, it is enough to go to the nearest place that it reached.
  absl::StatusOr<Outcome> Search(Zones zones) {
    std::vector<VoxelBox>* reach = setting_.band_reach;
    const auto holds = [&](const Place& place) {
      return std::ranges::any_of(*reach, [&](const VoxelBox& cell) {
        return cell.Contains(Voxel(place.point));
      });
    };
    if (reach == nullptr || !holds(start_) || holds(target_.place) ||
        !view_.Connects(start_.box, target_.place.box, setting_.interrupt)) {
      AIRLANE_ASSIGN_OR_RETURN(const Outcome outcome,
                               SearchFor(target_, zones));
      if (outcome == Outcome::kOutOfBand && reach != nullptr) {
        *reach = finder_.ReachedCells();
      }
      return outcome;
    }
    const GridPoint& goal = target_.place.point;
    const VoxelBox nearest =
        std::ranges::min(*reach, {}, [&](const VoxelBox& cell) {
          return LengthSquared(target_.band.NearestIn(cell, goal) - goal);
        });
    const Place place{target_.band.NearestIn(nearest, goal), {nearest}};
    AIRLANE_RETURN_IF_ERROR(SearchFor({place, target_.band}, zones).status());
    return Outcome::kOutOfBand;
  }

  absl::StatusOr<Outcome> SearchFor(const Target& target, Zones zones) {
    return finder_.Find(view_, start_, target, zones, setting_.interrupt,
                        line_);
  }

  // A search knows what a route costs only to within a tenth or so, until it is
  // smoothed. So the short line, the priced one and one that goes round the
  // zones are all smoothed, and then compared.
  absl::StatusOr<Outcome> FindCheaperLine() {
    Line best = line_;
    finder_.Economize(view_, target_, best);
    for (const Zones zones : {Zones::kPriced, Zones::kShunned}) {
      AIRLANE_ASSIGN_OR_RETURN(const Outcome outcome,
                               SearchFor(target_, zones));
      if (outcome != Outcome::kArrived) {
        if (zones == Zones::kPriced) return outcome;
        break;
      }
      const bool went_round =
          tolls_.Along(line_) < kNegligibleToll * LengthOf(line_);
      if (tolls_.CostOf(line_) < tolls_.CostOf(best)) best = line_;
      if (went_round) break;
    }
    line_ = std::move(best);
    return Outcome::kArrived;
  }

  const LegSetting& setting_;
  const View& view_;
  const Tolls& tolls_;
  const Place& start_;
  const Target& target_;
  RouteFinder& finder_;
  Line& line_;
};

}  // namespace

absl::StatusOr<Passage> FindPassage(const LegSetting& setting,
                                    const Place& start, const Target& target,
                                    const EarlierPath& earlier,
                                    RouteFinder& finder, Line& line) {
  return PassageFinder(setting, start, target, finder, line).Find(earlier);
}

}  // namespace airlane
