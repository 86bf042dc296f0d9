#include "engine/search/planning/itinerary.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

// Lower is better. Among failures, it prefers the one that leaves most hope.
std::tuple<PathStatus, double> RankOf(const Path& leg, const Vec3& goal) {
  switch (leg.status) {
    case PathStatus::kComplete:
      return {leg.status, leg.cost};
    case PathStatus::kPartial:
      return {leg.status, glm::distance(leg.points.back(), goal)};
    case PathStatus::kBudgetExhausted:
      return {PathStatus::kUnreachable, -1};
    default:
      return {leg.status, 0};
  }
}

class Itinerary {
 public:
  Itinerary(const PathRequest& request, double snap_reach, FindPolyline find)
      : request_(request), snap_reach_(snap_reach), find_(find), leg_(request) {
    leg_.via.clear();
    leg_.other_goals.clear();
    if (request.trace) whole_.trace.emplace();
  }

  absl::StatusOr<Path> Run() && {
    leg_.goal_tolerance = 0;
    for (size_t i = 0; i < request_.via.size(); ++i) {
      AIRLANE_ASSIGN_OR_RETURN(Path leg, FlyTo(request_.via[i]));
      leg.goal_snapped = false;
      Append(leg);
      if (leg.status != PathStatus::kComplete) {
        whole_.message = absl::StrCat(
            "on the leg to via point ", i, " (counting from 0), ",
            absl::StrReplaceAll(leg.message, {{"the goal", "that point"}}));
        if (whole_.failure && whole_.failure->end == Failure::End::kGoal) {
          whole_.failure->end = Failure::End::kVia;
        }
        return std::move(whole_);
      }
      whole_.via_indices.push_back(
          static_cast<uint32_t>(whole_.points.size() - 1));
      leg_.start = whole_.points.back();
    }
    leg_.goal_tolerance = request_.goal_tolerance;
    AIRLANE_ASSIGN_OR_RETURN(const Path last, FlyToBestGoal());
    Append(last);
    return std::move(whole_);
  }

 private:
  absl::StatusOr<Path> FlyToBestGoal() {
    std::vector<Vec3> goals = {request_.goal};
    goals.insert(goals.end(), request_.other_goals.begin(),
                 request_.other_goals.end());
    const auto distance_to = [&](uint32_t goal) {
      return glm::distance(leg_.start, goals[goal]);
    };
    std::vector<uint32_t> order(goals.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) {
      return distance_to(a) < distance_to(b);
    });

    const double leeway = request_.goal_tolerance + 2 * snap_reach_;
    Path best;
    for (const uint32_t goal : order) {
      if (best.status == PathStatus::kComplete &&
          distance_to(goal) - leeway >= best.cost) {
        break;
      }
      AIRLANE_ASSIGN_OR_RETURN(Path leg, FlyTo(goals[goal]));
      leg.goal_index = goal;
      if (RankOf(leg, goals[goal]) < RankOf(best, goals[best.goal_index])) {
        best = std::move(leg);
      }
    }
    return best;
  }

  absl::StatusOr<Path> FlyTo(const Vec3& goal) {
    const uint32_t budget = request_.max_expansions;
    leg_.goal = goal;
    // A spent budget lends the leg an expansion. That lets a leg through that
    // needs no search.
    const bool is_spent = whole_.expansions >= budget;
    leg_.max_expansions = is_spent ? 1 : budget - whole_.expansions;
    AIRLANE_ASSIGN_OR_RETURN(Path leg, find_(leg_));
    if (is_spent && leg.expansions > 0) leg = Unstarted(leg);
    // The leg knows only of what was left of the budget.
    if (whole_.expansions + leg.expansions >= budget &&
        (leg.status == PathStatus::kBudgetExhausted ||
         leg.status == PathStatus::kPartial)) {
      leg.message =
          absl::StrCat("the budget of ", budget, " expansions is spent");
    }
    whole_.expansions += leg.expansions;
    if (whole_.trace && leg.trace) {
      std::vector<Aabb>& cells = whole_.trace->cells;
      cells.insert(cells.end(), leg.trace->cells.begin(),
                   leg.trace->cells.end());
      cells.resize(std::min(cells.size(), limits::kTracedCells));
    }
    return leg;
  }

  static Path Unstarted(const Path& leg) {
    return {.status = PathStatus::kBudgetExhausted,
            .start_snapped = leg.start_snapped};
  }

  void Append(const Path& leg) {
    const bool is_first = whole_.points.empty();
    whole_.failure = leg.failure;
    // A later leg starts at a via point.
    if (!is_first && leg.failure && leg.failure->end == Failure::End::kStart) {
      whole_.failure->end = Failure::End::kVia;
    }
    const bool stops_here = leg.points.empty();
    whole_.status = stops_here && !is_first && request_.allow_partial
                        ? PathStatus::kPartial
                        : leg.status;
    whole_.message = leg.message;
    whole_.start_snapped = whole_.start_snapped || leg.start_snapped;
    whole_.goal_snapped = leg.goal_snapped;
    whole_.goal_index = leg.goal_index;
    whole_.reused = whole_.reused || leg.reused;
    if (stops_here && whole_.status != PathStatus::kPartial) {
      whole_.points.clear();
      whole_.via_indices.clear();
      whole_.legs.clear();
      whole_.length = whole_.cost = 0;
    }
    if (stops_here) return;
    const auto extend = [&](std::vector<Vec3>& line,
                            const std::vector<Vec3>& more) {
      line.insert(line.end(), more.begin() + (is_first ? 0 : 1), more.end());
    };
    const auto offset =
        static_cast<uint32_t>(is_first ? 0 : whole_.points.size() - 1);
    for (const PathLeg& part : leg.legs) {
      whole_.legs.push_back(
          {part.kind, part.first + offset, part.last + offset});
    }
    extend(whole_.points, leg.points);
    if (whole_.trace && leg.trace) {
      extend(whole_.trace->raw_points, leg.trace->raw_points);
    }
    whole_.length += leg.length;
    whole_.cost += leg.cost;
  }

  const PathRequest& request_;
  double snap_reach_;
  FindPolyline find_;
  PathRequest leg_;
  Path whole_;
};

}  // namespace

absl::StatusOr<Path> FindItinerary(const PathRequest& request,
                                   double snap_reach, FindPolyline find) {
  if (request.via.empty() && request.other_goals.empty()) return find(request);
  return Itinerary(request, snap_reach, find).Run();
}

}  // namespace airlane
