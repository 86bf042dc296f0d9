#include "engine/search/planning/ship_route.h"

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"
#include "engine/search/planning/shaping.h"
#include "engine/world/sweeper.h"

namespace airlane {
namespace {

double RadiusOf(const Snapshot& snapshot, const RequestPlan& plan) {
  return plan.request().radius.value_or(
      snapshot.map().layers()[plan.layer()].radius());
}

bool IsPlainFlight(const RequestPlan& plan) {
  const PathRequest& request = plan.request();
  return plan.kind() == kFlight && !AsksForShaping(request) &&
         request.via.empty() && request.other_goals.empty() &&
         request.zone_costs.empty() && request.max_volumes == 0 &&
         request.goal_tolerance == 0 && !request.trace && !request.departure;
}

// The shares of the segment at which it enters and leaves the box.
std::optional<std::pair<double, double>> Overlap(const Aabb& box,
                                                 const Vec3& from,
                                                 const Vec3& to) {
  double enter = 0;
  double leave = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double along = to[axis] - from[axis];
    if (along == 0) {
      if (from[axis] < box.lo[axis] || from[axis] > box.hi[axis]) {
        return std::nullopt;
      }
      continue;
    }
    const auto [near, far] = std::minmax({(box.lo[axis] - from[axis]) / along,
                                          (box.hi[axis] - from[axis]) / along});
    enter = std::max(enter, near);
    leave = std::min(leave, far);
  }
  return enter <= leave ? std::optional(std::pair(enter, leave)) : std::nullopt;
}

// Leads one path round or through one ship. Its arguments must outlive it.
class Splicer {
 public:
  // `still` is `snapshot` without its ships.
  Splicer(const Snapshot& snapshot, const Snapshot& still,
          const RequestPlan& plan, const Part& ship)
      : request_(plan.request()),
        radius_(RadiusOf(snapshot, plan)),
        layer_radius_(snapshot.map().layers()[plan.layer()].radius()),
        ship_(ship),
        among_all_({snapshot, request_.ignore, request_.forbidden_zones},
                   request_.altitude, radius_),
        among_still_({still, request_.ignore, request_.forbidden_zones},
                     request_.altitude, radius_) {}

  // Returns false, and leaves the path alone, if the ship's own map cannot give
  // the answer.
  absl::StatusOr<bool> Run(FindInStillWorld find, Path& path) {
    const std::shared_ptr<const Map> map =
        ship_.map->WithRoomRound(layer_radius_);
    if (map == nullptr) return false;
    AIRLANE_ASSIGN_OR_RETURN(
        const RequestPlan own_plan,
        RequestPlan::Parse(
            *map, {.radius = radius_, .snap_distance = request_.snap_distance},
            request_.max_expansions));
    // The paths are joined on this box, which is all in free voxels.
    const Aabb shell = map->grid().bounds().Grown(
        -layer_radius_ - map->grid().coarsest_voxel_size());
    if (!CutAt(shell, path.points)) return false;

    PathRequest inside = own_plan.request();
    inside.start = ship_.placement.ToLocal(entry_);
    inside.goal = ship_.placement.ToLocal(exit_);
    inside.allow_partial = request_.allow_partial && after_.empty();
    AIRLANE_ASSIGN_OR_RETURN(Path own,
                             find(Snapshot(map), own_plan.With(inside)));
    for (Vec3& point : own.points) point = ship_.placement.ToWorld(point);
    if (!MayUse(own) || (path.status != PathStatus::kComplete &&
                         own.status != PathStatus::kComplete)) {
      return false;
    }

    path.expansions += own.expansions;
    path.start_snapped = path.start_snapped || own.start_snapped;
    path.goal_snapped = path.goal_snapped || own.goal_snapped;
    path.points = own.points.empty() ? own.points : Tightened(own.points);
    path.cost = path.length = LengthOf(path.points);
    if (own.status != PathStatus::kComplete) {
      path.status = own.status;
      path.message =
          absl::StrCat("in part \"", ship_.name, "\", ", own.message);
      path.failure = own.failure;
    }
    return true;
  }

 private:
  // Finds where the points first enter the box, and last leave it.
  bool CutAt(const Aabb& box, const std::vector<Vec3>& points) {
    bool enters = false;
    for (auto to = points.begin() + 1; to != points.end(); ++to) {
      const auto shares = Overlap(box, ship_.placement.ToLocal(to[-1]),
                                  ship_.placement.ToLocal(*to));
      if (!shares) continue;
      if (!std::exchange(enters, true)) {
        entry_ = glm::mix(to[-1], *to, shares->first);
        before_.assign(points.begin(), shares->first == 0 ? to - 1 : to);
      }
      exit_ = glm::mix(to[-1], *to, shares->second);
      after_.assign(shares->second == 1 ? to + 1 : to, points.end());
    }
    return enters;
  }

  // Whether the ship's answer holds in the world: a path must clear the rest of
  // it, and a failure must be the fault of a real end.
  bool MayUse(const Path& own) const {
    if (own.status != PathStatus::kComplete) {
      const Failure::End end =
          own.failure ? own.failure->end : Failure::End::kNone;
      if (!(end == Failure::End::kStart && before_.empty()) &&
          !(end == Failure::End::kGoal && after_.empty())) {
        return false;
      }
      if (own.points.empty()) {
        return own.failure->cause == Failure::Cause::kLevel;
      }
    }
    if ((own.start_snapped && !before_.empty()) ||
        (own.goal_snapped && !after_.empty())) {
      return false;
    }
    for (size_t i = 0; i < own.points.size(); ++i) {
      if (!among_still_.Fits(own.points[i]) ||
          (i > 0 && !among_still_.CanFly(own.points[i - 1], own.points[i]))) {
        return false;
      }
    }
    // A snapped start must not have crossed a wall of the world.
    return !own.start_snapped ||
           among_still_.CanFly(entry_, own.points.front());
  }

  // The whole path, less the corners that a straight flight can skip.
  std::vector<Vec3> Tightened(const std::vector<Vec3>& inside) const {
    constexpr size_t kMostSkipped = 6;
    std::vector<Vec3> all = before_;
    all.insert(all.end(), inside.begin(), inside.end());
    all.insert(all.end(), after_.begin(), after_.end());
    std::vector<Vec3> kept = {all.front()};
    for (size_t at = 0; at + 1 < all.size(); kept.push_back(all[at])) {
      size_t next = std::min(at + 1 + kMostSkipped, all.size() - 1);
      while (next > at + 1 && !among_all_.CanFly(all[at], all[next])) --next;
      at = next;
    }
    return kept;
  }

  const PathRequest& request_;
  const double radius_;
  const double layer_radius_;
  const Part& ship_;
  const Sweeper among_all_;
  const Sweeper among_still_;

  // The path's points outside the shell, and where it crosses that.
  std::vector<Vec3> before_;
  std::vector<Vec3> after_;
  Vec3 entry_{0};
  Vec3 exit_{0};
};

// Returns whether the path now allows for every ship.
absl::StatusOr<bool> SpliceAll(const Snapshot& snapshot, const Snapshot& still,
                               const RequestPlan& plan, FindInStillWorld find,
                               Path& path) {
  if (!IsPlainFlight(plan) || !Sweeper::CanJudge(snapshot.map())) return false;
  Path spliced = path;
  for (std::vector<const Part*> done;
       const Part* ship = ShipInTheWay(snapshot, plan, spliced);) {
    if (std::ranges::count(done, ship) > 0) return false;
    done.push_back(ship);
    AIRLANE_ASSIGN_OR_RETURN(
        const bool is_spliced,
        Splicer(snapshot, still, plan, *ship).Run(find, spliced));
    if (!is_spliced) return false;
  }
  path = std::move(spliced);
  return true;
}

}  // namespace

const Part* ShipInTheWay(const Snapshot& snapshot, const RequestPlan& plan,
                         const Path& path, std::span<const std::string> drawn) {
  const PathRequest& request = plan.request();
  const bool flies = plan.kind() == kFlight || plan.kind() == kGroup;
  const double voxel = snapshot.map().grid().voxel_size();
  const Walker walker =
      flies ? Walker() : snapshot.map().walkers()[plan.walker()];
  const Part* found = nullptr;
  // For a walker, a ship is ground as well as wall, so it need only be near.
  const auto test = [&](const Vec3& from, const Vec3& to, double reach) {
    if (!flies) reach += walker.radius + walker.height + voxel;
    const auto is_near = [&](const Aabb& box) {
      return box.Grown(reach).IsCrossedBy(from, to);
    };
    snapshot.alterations().ships.ForEachWhere(is_near, [&](const Part& ship) {
      if (found == nullptr && std::ranges::count(drawn, ship.name) == 0 &&
          (!flies || ship.IsNear(from, to, reach))) {
        found = &ship;
      }
    });
  };
  const double radius = RadiusOf(snapshot, plan) + kRounding * voxel;
  for (size_t i = 0; i + 1 < path.points.size(); ++i) {
    test(path.points[i], path.points[i + 1],
         radius + (path.clearances.empty() ? 0 : path.clearances[i]));
  }
  const Vec3& goal = path.goal_index == 0
                         ? request.goal
                         : request.other_goals[path.goal_index - 1];
  if (path.status == PathStatus::kComplete && request.goal_tolerance > 0) {
    test(path.points.back(), goal, 0);
  }
  if (path.status != PathStatus::kComplete && !flies) {
    test(request.start, goal, 0);
    for (const Vec3& point : request.via) test(point, point, 0);
  }
  return found;
}

absl::StatusOr<Path> FindAmongShips(const Snapshot& snapshot,
                                    const RequestPlan& plan,
                                    FindInStillWorld find,
                                    Interrupt interrupt) {
  for (std::vector<std::string> drawn;; std::ranges::sort(drawn)) {
    AIRLANE_ASSIGN_OR_RETURN(const SnapshotPtr still,
                             snapshot.WithShipsDrawn(drawn, interrupt));
    AIRLANE_ASSIGN_OR_RETURN(Path path, find(*still, plan));
    const Part* ship = ShipInTheWay(snapshot, plan, path, drawn);
    if (ship == nullptr) return path;
    if (drawn.empty()) {
      AIRLANE_ASSIGN_OR_RETURN(const bool is_done,
                               SpliceAll(snapshot, *still, plan, find, path));
      if (is_done) return path;
    }
    drawn.push_back(ship->name);
  }
}

}  // namespace airlane
