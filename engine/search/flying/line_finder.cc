#include "engine/search/flying/line_finder.h"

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

// Detours may make a repaired path at most this many times as long.
constexpr double kLongestRepath = 1.05;

// If its ends have moved, a reused path may be at most this many times the
// estimated shortest length. It cannot be compared with the earlier path,
// because small losses would add up over many repaths.
constexpr double kLongestShifted = 1.15;

// A zone cost below this fraction of the length is not worth another search.
constexpr double kNegligibleCostShare = 1e-3;

class LineFinder {
 public:
  LineFinder(const LegContext& context, const Place& start,
             const Target& target, Line& line)
      : context_(context),
        view_(context.view),
        zone_costs_(context.zone_costs),
        start_(start),
        target_(target),
        finder_(context.finder),
        line_(line) {}

  absl::StatusOr<LineResult> Find(const EarlierPath& earlier) {
    LineResult result;
    if (finder_.options() != SearchOptions()) {
      AIRLANE_ASSIGN_OR_RETURN(
          result.outcome,
          Search(zone_costs_.empty() ? Zones::kIgnored : Zones::kPriced));
      return result;
    }

    line_ = {start_.point, target_.place.point};
    if (!InSight(view_.tree(), line_[0], line_[1])) {
      result.reused = JoinGroup() || RepairEarlierPath(earlier);
      if (!result.reused) {
        AIRLANE_ASSIGN_OR_RETURN(result.outcome, Search(Zones::kIgnored));
        if (result.outcome != Outcome::kArrived) return result;
        if (context_.group != nullptr) context_.group->routes.Add(line_);
      }
    }

    // Pricing zones is slow, and most routes pass none.
    if (zone_costs_.Along(line_) == 0) return result;
    AIRLANE_ASSIGN_OR_RETURN(const Outcome outcome, FindCheaperLine());
    return LineResult{outcome};
  }

 private:
  bool JoinGroup() {
    return context_.group != nullptr &&
           context_.group->routes.Join(view_.tree(), start_.point,
                                       target_.place.point, line_);
  }

  bool RepairEarlierPath(const EarlierPath& earlier) {
    if (earlier.line.empty() || !Splice(earlier.line, start_.point, target_,
                                        earlier.shortfall, line_)) {
      return false;
    }
    const bool is_too_long = !IsRestOf(earlier.line, line_) &&
                             LengthOf(line_) > kLongestShifted * LeastLength();
    return !is_too_long && finder_.Repair(view_, target_.band, kLongestRepath,
                                          context_.interrupt, line_);
  }

  // An approximate lower bound on the route's length, from the straight
  // distance and the landmarks.
  double LeastLength() const {
    const double straight = glm::distance(start_.point, target_.place.point);
    if (!view_.has_landmarks()) return straight;
    const Voxel origin(start_.point);
    const double guided =
        LandmarkGuide(view_, target_, origin)
            .Estimate(start_.box,
                      SearchPoint(start_.point - GridPoint(origin)));
    return std::max(guided, straight);
  }

  // Runs the A*. A search that fails because of the altitude band has visited
  // everything that the start can reach, and that is cached. For a later target
  // outside those cells, it is enough to search to the nearest of them.
  absl::StatusOr<Outcome> Search(Zones zones) {
    std::vector<VoxelBox>* reach = context_.band_reach;
    const auto holds = [&](const Place& place) {
      return std::ranges::any_of(*reach, [&](const VoxelBox& cell) {
        return cell.Contains(Voxel(place.point));
      });
    };
    if (reach == nullptr || !holds(start_) || holds(target_.place) ||
        !view_.Connects(start_.box, target_.place.box, context_.interrupt)) {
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
    return finder_.Find(view_, start_, target, zones, context_.interrupt,
                        line_);
  }

  // A route's cost is known only to about 10% until it is smoothed. So three
  // candidates are smoothed and then compared: the shortest line, the result of
  // a search with zone costs, and a route that avoids the zones.
  absl::StatusOr<Outcome> FindCheaperLine() {
    Line best = line_;
    finder_.ReduceCost(view_, target_, best);
    for (const Zones zones : {Zones::kPriced, Zones::kAvoided}) {
      AIRLANE_ASSIGN_OR_RETURN(const Outcome outcome,
                               SearchFor(target_, zones));
      if (outcome != Outcome::kArrived) {
        if (zones == Zones::kPriced) return outcome;
        break;
      }
      const bool went_round =
          zone_costs_.Along(line_) < kNegligibleCostShare * LengthOf(line_);
      if (zone_costs_.CostOf(line_) < zone_costs_.CostOf(best)) best = line_;
      if (went_round) break;
    }
    line_ = std::move(best);
    return Outcome::kArrived;
  }

  const LegContext& context_;
  const View& view_;
  const ZoneCosts& zone_costs_;
  const Place& start_;
  const Target& target_;
  RouteFinder& finder_;
  Line& line_;
};

}  // namespace

absl::StatusOr<LineResult> FindLine(const LegContext& context,
                                    const Place& start, const Target& target,
                                    const EarlierPath& earlier, Line& line) {
  return LineFinder(context, start, target, line).Find(earlier);
}

}  // namespace airlane
