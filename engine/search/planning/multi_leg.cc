#include "engine/search/planning/multi_leg.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/search/ends/diagnosis.h"

namespace airlane {
namespace {

// Ranks the legs to different goals; lower is better. Among failures, a spent
// budget ranks first, because a route may still exist.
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

class MultiLegSearch {
 public:
  MultiLegSearch(const PathRequest& request, double snap_reach, FindPathFn find)
      : request_(request), snap_reach_(snap_reach), find_(find), leg_(request) {
    leg_.via.clear();
    leg_.other_goals.clear();
    if (request.trace) path_.trace.emplace();
  }

  absl::StatusOr<Path> Run() && {
    leg_.goal_tolerance = 0;
    for (size_t i = 0; i < request_.via.size(); ++i) {
      AIRLANE_ASSIGN_OR_RETURN(Path leg, FindLegTo(request_.via[i]));
      leg.goal_snapped = false;
      Append(leg);
      if (leg.status != PathStatus::kComplete) {
        path_.message = absl::StrCat(
            "on the leg to via point ", i, " (counting from 0), ",
            absl::StrReplaceAll(leg.message, {{"the goal", "that point"}}));
        if (path_.failure && path_.failure->end == Failure::End::kGoal) {
          path_.failure->end = Failure::End::kVia;
        }
        return std::move(path_);
      }
      path_.via_indices.push_back(
          static_cast<uint32_t>(path_.points.size() - 1));
      leg_.start = path_.points.back();
    }
    leg_.goal_tolerance = request_.goal_tolerance;
    AIRLANE_ASSIGN_OR_RETURN(const Path last, FindLegToBestGoal());
    Append(last);
    return std::move(path_);
  }

 private:
  absl::StatusOr<Path> FindLegToBestGoal() {
    std::vector<Vec3> goals = {request_.goal};
    goals.insert(goals.end(), request_.other_goals.begin(),
                 request_.other_goals.end());
    const auto distance_to = [&](uint32_t goal) {
      return glm::distance(leg_.start, goals[goal]);
    };
    std::vector<uint32_t> order(goals.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, distance_to);

    const double end_slack = request_.goal_tolerance + 2 * snap_reach_;
    Path best;
    for (const uint32_t goal : order) {
      if (best.status == PathStatus::kComplete &&
          distance_to(goal) - end_slack >= best.cost) {
        break;
      }
      AIRLANE_ASSIGN_OR_RETURN(Path leg, FindLegTo(goals[goal]));
      leg.goal_index = goal;
      if (RankOf(leg, goals[goal]) < RankOf(best, goals[best.goal_index])) {
        best = std::move(leg);
      }
    }
    return best;
  }

  absl::StatusOr<Path> FindLegTo(const Vec3& goal) {
    const uint32_t budget = request_.max_expansions;
    leg_.goal = goal;
    // If the budget is spent, the leg still gets one expansion, so that a leg
    // which needs no search can succeed. It fails if it uses that expansion.
    const bool is_spent = path_.expansions >= budget;
    leg_.max_expansions = is_spent ? 1 : budget - path_.expansions;
    AIRLANE_ASSIGN_OR_RETURN(Path leg, find_(leg_));
    if (is_spent && leg.expansions > 0) {
      leg = {.status = PathStatus::kBudgetExhausted,
             .start_snapped = leg.start_snapped};
    }
    // Report the whole budget; the leg's own message names only its share.
    if (path_.expansions + leg.expansions >= budget &&
        (leg.status == PathStatus::kBudgetExhausted ||
         leg.status == PathStatus::kPartial)) {
      leg.message = BudgetSpentMessage(budget);
    }
    path_.expansions += leg.expansions;
    if (path_.trace && leg.trace) {
      std::vector<Aabb>& cells = path_.trace->cells;
      cells.insert(cells.end(), leg.trace->cells.begin(),
                   leg.trace->cells.end());
      cells.resize(std::min(cells.size(), limits::kTracedCells));
    }
    return leg;
  }

  void Append(const Path& leg) {
    const bool is_first = path_.points.empty();
    path_.failure = leg.failure;
    // A later leg starts at a via point.
    if (!is_first && leg.failure && leg.failure->end == Failure::End::kStart) {
      path_.failure->end = Failure::End::kVia;
    }
    const bool stops_here = leg.points.empty();
    path_.status = stops_here && !is_first && request_.allow_partial
                       ? PathStatus::kPartial
                       : leg.status;
    path_.message = leg.message;
    path_.start_snapped = path_.start_snapped || leg.start_snapped;
    path_.goal_snapped = leg.goal_snapped;
    path_.goal_index = leg.goal_index;
    path_.reused = path_.reused || leg.reused;
    if (stops_here && path_.status != PathStatus::kPartial) {
      path_.points.clear();
      path_.via_indices.clear();
      path_.legs.clear();
      path_.links.clear();
      path_.clearances.clear();
      path_.curve.reset();
      path_.length = path_.cost = 0;
    }
    if (!stops_here) Extend(path_, leg);
  }

  const PathRequest& request_;
  double snap_reach_;
  FindPathFn find_;
  PathRequest leg_;
  Path path_;
};

}  // namespace

void Extend(Path& path, const Path& leg) {
  const bool is_first = path.points.empty();
  const auto offset =
      static_cast<uint32_t>(is_first ? 0 : path.points.size() - 1);
  const auto extend = [&](auto& each_point, const auto& more) {
    if (!more.empty()) {
      each_point.insert(each_point.end(), more.begin() + (is_first ? 0 : 1),
                        more.end());
    }
  };
  for (const PathLeg& part : leg.legs) {
    path.legs.push_back({part.kind, part.first + offset, part.last + offset});
  }
  for (const PathLink& link : leg.links) {
    path.links.push_back({link.name, link.index + offset});
  }
  for (const uint32_t via : leg.via_indices) {
    path.via_indices.push_back(via + offset);
  }
  extend(path.points, leg.points);
  extend(path.times, leg.times);
  if (path.trace && leg.trace) {
    extend(path.trace->raw_points, leg.trace->raw_points);
  }
  path.clearances.insert(path.clearances.end(), leg.clearances.begin(),
                         leg.clearances.end());
  path.length += leg.length;
  path.cost += leg.cost;
  if (is_first) {
    path.curve = leg.curve;
  } else if (path.curve && leg.curve) {
    std::vector<double> times = leg.curve->times;
    for (double& time : times) time += path.curve->times.back();
    extend(path.curve->times, times);
    extend(path.curve->speeds, leg.curve->speeds);
    extend(path.curve->headings, leg.curve->headings);
    extend(path.curve->banks, leg.curve->banks);
    if (path.curve->breach.empty()) path.curve->breach = leg.curve->breach;
  }
}

absl::StatusOr<Path> FindMultiLegPath(const PathRequest& request,
                                      double snap_reach, FindPathFn find) {
  if (request.via.empty() && request.other_goals.empty()) return find(request);
  return MultiLegSearch(request, snap_reach, find).Run();
}

}  // namespace airlane
