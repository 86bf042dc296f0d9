#include "engine/search/planning/link_route.h"

#include <deque>
#include <numeric>
#include <queue>

#include "absl/container/flat_hash_set.h"
#include "engine/base/status_macros.h"
#include "engine/search/ends/diagnosis.h"

namespace airlane {
namespace {

// Each search counts as this many more expansions, for its other work.
constexpr uint32_t kSearchOverhead = 16;

// One way through a link.
struct Hop {
  const AddLink* link;
  Vec3 entry;
  Vec3 exit;
  double cost;
  size_t entry_id;  // Numbers the ends, which the two ways share.
  size_t exit_id;
  double estimate = kInfinity;  // At most the cost from its exit to the goal.
};

std::vector<Hop> HopsOf(const NameTable<AddLink>& links,
                        const Tags& forbidden) {
  std::vector<Hop> hops;
  for (size_t end = 2; const AddLink* link : links.SortedByName()) {
    if (!Alterations::IsOpen(*link, forbidden)) continue;
    const double cost =
        link->cost.value_or(glm::distance(link->from, link->to));
    hops.push_back({link, link->from, link->to, cost, end, end + 1});
    if (link->two_way) {
      hops.push_back({link, link->to, link->from, cost, end + 1, end});
    }
    end += 2;
  }
  return hops;
}

// Dijkstra's algorithm, back from the goal, in a world with no walls. There,
// only the links that beat a straight line matter.
void Estimate(std::vector<Hop>& hops, const Vec3& goal, double tolerance) {
  std::vector<const Hop*> shortcuts;
  for (Hop& hop : hops) {
    hop.estimate = std::max(0.0, glm::distance(hop.exit, goal) - tolerance);
    if (hop.cost < glm::distance(hop.entry, hop.exit)) {
      shortcuts.push_back(&hop);
    }
  }
  while (!shortcuts.empty()) {
    const auto best = std::ranges::min_element(
        shortcuts, {},
        [](const Hop* hop) { return hop->cost + hop->estimate; });
    const Vec3 entry = (*best)->entry;
    const double onward = (*best)->cost + (*best)->estimate;
    shortcuts.erase(best);
    for (Hop& hop : hops) {
      if (onward < hop.estimate) {
        hop.estimate =
            std::min(hop.estimate, glm::distance(hop.exit, entry) + onward);
      }
    }
  }
}

// What the searches so far show of which ends are cut off from which.
class Islands {
 public:
  explicit Islands(size_t ends) : parents_(ends), is_blocked_(ends) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  bool AreApart(size_t a, size_t b) {
    return is_blocked_[a] || is_blocked_[b] || apart_.contains(PairOf(a, b));
  }

  void Learn(size_t from, size_t to, const Path& leg) {
    if (leg.status == PathStatus::kComplete) {
      const auto [low, high] = PairOf(from, to);
      parents_[high] = low;
    } else if (leg.status == PathStatus::kStartBlocked ||
               leg.status == PathStatus::kGoalBlocked) {
      is_blocked_[leg.status == PathStatus::kStartBlocked ? from : to] = true;
    } else if (leg.status == PathStatus::kUnreachable) {
      apart_.insert(PairOf(from, to));
    }
  }

 private:
  size_t RootOf(size_t end) {
    while (parents_[end] != end) end = parents_[end] = parents_[parents_[end]];
    return end;
  }
  std::pair<size_t, size_t> PairOf(size_t a, size_t b) {
    return std::minmax({RootOf(a), RootOf(b)});
  }

  std::vector<size_t> parents_;
  std::vector<bool> is_blocked_;
  absl::flat_hash_set<std::pair<size_t, size_t>> apart_;
};

class LinkSearch {
 public:
  LinkSearch(std::vector<Hop> hops, const PathRequest& request, FindPathFn find)
      : hops_(std::move(hops)),
        request_(request),
        find_(find),
        islands_(2 * hops_.size() + 2),
        is_closed_(hops_.size()) {}

  // `direct` is the path that takes no link.
  absl::StatusOr<Path> Improve(Path direct) && {
    spent_ = direct.expansions;
    if (direct.status == PathStatus::kComplete) best_cost_ = direct.cost;
    Estimate(hops_, request_.goal, request_.goal_tolerance);
    Expand(nullptr);
    while (!open_.empty() && open_.top().rank < best_cost_ &&
           spent_ < request_.max_expansions) {
      const Edge edge = open_.top();
      open_.pop();
      if (edge.hop < hops_.size() && is_closed_[edge.hop]) continue;
      if (edge.step == nullptr) {
        AIRLANE_RETURN_IF_ERROR(Search(edge));
      } else {
        is_closed_[edge.hop] = true;
        Expand(edge.step);
      }
    }
    Path path = best_ == nullptr ? std::move(direct) : PathTo(*best_);
    path.expansions = std::min(spent_, request_.max_expansions);
    if (path.status == PathStatus::kUnreachable &&
        spent_ >= request_.max_expansions) {
      path.status = PathStatus::kBudgetExhausted;
      path.message = BudgetSpentMessage(request_.max_expansions);
      path.failure.reset();
    }
    return path;
  }

 private:
  static constexpr size_t kStartId = 0;
  static constexpr size_t kGoalId = 1;

  // A leg that has been found, and the hop at its end.
  struct Step {
    const Step* before;
    const Hop* hop;  // Null if the leg ends at the goal.
    Path leg;
    double cost;  // From the start, with the hop.
  };

  struct Edge {
    bool operator<(const Edge& other) const {
      return std::tie(rank, hop) > std::tie(other.rank, other.hop);
    }

    double rank;
    size_t hop;                  // hops_.size() stands for the goal.
    const Step* from;            // Null for the start.
    const Step* step = nullptr;  // Null until it has been searched.
  };

  const Vec3& PlaceAfter(const Step* step) const {
    return step == nullptr ? request_.start : step->hop->exit;
  }
  static double CostOf(const Step* step) {
    return step == nullptr ? 0 : step->cost;
  }

  void Expand(const Step* from) {
    const auto add = [&](size_t hop, const Vec3& place, double onward) {
      const double rank =
          CostOf(from) + glm::distance(PlaceAfter(from), place) + onward;
      if (rank < best_cost_) open_.push({rank, hop, from});
    };
    if (from != nullptr) {
      add(hops_.size(), request_.goal, -request_.goal_tolerance);
    }
    for (size_t i = 0; i < hops_.size(); ++i) {
      if (!is_closed_[i]) {
        add(i, hops_[i].entry, hops_[i].cost + hops_[i].estimate);
      }
    }
  }

  absl::Status Search(const Edge& edge) {
    const Hop* hop = edge.hop < hops_.size() ? &hops_[edge.hop] : nullptr;
    const size_t from_id =
        edge.from == nullptr ? kStartId : edge.from->hop->exit_id;
    const size_t to_id = hop == nullptr ? kGoalId : hop->entry_id;
    if (islands_.AreApart(from_id, to_id)) return absl::OkStatus();
    PathRequest request = request_;
    request.start = PlaceAfter(edge.from);
    request.max_expansions -= spent_;
    request.allow_partial = request.trace = false;
    request.earlier_path.clear();
    if (hop != nullptr) {
      request.goal = hop->entry;
      request.goal_tolerance = 0;
    }
    if (request.curve && edge.from != nullptr) {
      request.curve->velocity = Vec3(0);
    }
    AIRLANE_ASSIGN_OR_RETURN(Path leg, find_(request));
    spent_ += leg.expansions + kSearchOverhead;
    // A tolerance can be met from either side of a gap, so it joins nothing.
    if (request.goal_tolerance == 0) islands_.Learn(from_id, to_id, leg);
    if (leg.status != PathStatus::kComplete) return absl::OkStatus();

    const double cost =
        CostOf(edge.from) + leg.cost + (hop == nullptr ? 0 : hop->cost);
    const Step& step =
        steps_.emplace_back(Step{edge.from, hop, std::move(leg), cost});
    if (hop != nullptr) {
      open_.push({cost + hop->estimate, edge.hop, edge.from, &step});
    } else if (cost < best_cost_) {
      best_cost_ = cost;
      best_ = &step;
    }
    return absl::OkStatus();
  }

  static Path PathTo(const Step& step) {
    Path path{.status = PathStatus::kComplete,
              .start_snapped = step.leg.start_snapped};
    if (step.before != nullptr) {
      path = PathTo(*step.before);
      const Hop& hop = *step.before->hop;
      Path jump{.points = {path.points.back(), step.leg.points.front()},
                .cost = hop.cost,
                .links = {{hop.link->name, 0}}};
      if (!path.clearances.empty()) jump.clearances = {0};
      if (step.leg.curve) {
        jump.curve = Curve{{0, step.leg.curve->speeds.front()}, {0, 0}};
      }
      Extend(path, jump);
    }
    Extend(path, step.leg);
    path.goal_snapped = step.leg.goal_snapped;
    return path;
  }

  std::vector<Hop> hops_;
  const PathRequest& request_;
  const FindPathFn find_;
  Islands islands_;
  std::vector<bool> is_closed_;  // By hop.
  std::priority_queue<Edge> open_;
  std::deque<Step> steps_;
  const Step* best_ = nullptr;
  double best_cost_ = kInfinity;
  uint32_t spent_ = 0;
};

}  // namespace

absl::StatusOr<Path> FindLinkRoute(const NameTable<AddLink>& links,
                                   const PathRequest& request,
                                   FindPathFn find) {
  PathRequest plain = request;
  plain.links = false;
  AIRLANE_ASSIGN_OR_RETURN(Path direct, find(plain));
  if (direct.status == PathStatus::kStartBlocked ||
      direct.status == PathStatus::kOutOfBounds ||
      (direct.status == PathStatus::kGoalBlocked &&
       request.goal_tolerance == 0)) {
    return direct;
  }
  return LinkSearch(HopsOf(links, request.forbidden_links), plain, find)
      .Improve(std::move(direct));
}

}  // namespace airlane
