#include "engine/search/walking/walk.h"

#include <optional>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/search/ends/diagnosis.h"
#include "engine/search/ends/tolerance.h"
#include "engine/search/walking/feet.h"
#include "engine/world/altitude.h"

namespace airlane {
namespace {

using State = WalkFinder::State;

constexpr absl::string_view kNoFooting =
    "not on ground that the walker can stand on: it is too high above any, too "
    "near a wall or a ledge, too steep, or short of head room";

// Which end to blame: the one that can reach the smaller area, provided that it
// reaches only a few slabs.
Failure::End ShutIn(const Ground& ground, const Box& start, const Box& goal) {
  constexpr size_t kFewSlabs = 1024;
  const auto area_round = [&](const Box& origin) {
    std::vector<Box> reached = {origin};
    absl::flat_hash_set<uint64_t> seen = {origin.key()};
    double area = 0;
    for (size_t i = 0; i < reached.size(); ++i) {
      if (i == kFewSlabs) return kInfinity;
      const Box slab = reached[i];
      const PlanPoint sides =
          ground.axes().Flat(GridPoint(slab.voxels.hi - slab.voxels.lo));
      area += sides.x * sides.y;
      for (const Gate& gate : ground.GatesOf(slab)) {
        if (seen.insert(gate.into.key()).second) reached.push_back(gate.into);
      }
    }
    return area;
  };
  const double round_start = area_round(start);
  const double round_goal = area_round(goal);
  if (round_start < round_goal) return Failure::End::kStart;
  return round_goal < kInfinity ? Failure::End::kGoal : Failure::End::kNone;
}

class Walk {
 public:
  Walk(const Snapshot& snapshot, const Ground& ground, const Ground& bare,
       const PathRequest& request, WalkFinder& finder, Interrupt interrupt)
      : barriers_{snapshot, request.ignore, request.forbidden_zones},
        grid_(snapshot.map().grid()),
        ground_(ground),
        bare_(bare),
        request_(request),
        finder_(finder),
        interrupt_(interrupt) {}

  absl::StatusOr<Path> Run() && {
    const std::optional<Feet> start = Locate(request_.start);
    if (!start) {
      diagnosis().Blocked(Failure::End::kStart, request_.start, {}, kNoFooting);
      return std::move(path_);
    }
    start_ = *start;
    const std::optional<Feet> goal = Locate(request_.goal);
    aim_ = goal ? goal->footing.point : grid_.ToGrid(request_.goal);
    if (goal) {
      path_.goal_snapped = goal->moved;
      AIRLANE_RETURN_IF_ERROR(GoTo(*goal, PathStatus::kComplete));
      if (HasNoWay()) AIRLANE_RETURN_IF_ERROR(ExplainNoWalk(goal->footing));
    } else {
      diagnosis().Blocked(Failure::End::kGoal, request_.goal, {}, kNoFooting);
    }
    path_.start_snapped = start_.moved;
    if (HasNoWay() && request_.goal_tolerance > 0) {
      AIRLANE_RETURN_IF_ERROR(
          Approach(request_.goal_tolerance, PathStatus::kComplete));
    }
    if (HasNoWay() && request_.allow_partial &&
        path_.status != PathStatus::kOutOfBounds) {
      AIRLANE_RETURN_IF_ERROR(Approach(kInfinity, PathStatus::kPartial));
    }
    return std::move(path_);
  }

 private:
  std::optional<Feet> Locate(const Vec3& point) const {
    return LocateFeet(barriers_, ground_, point, request_.snap_distance,
                      interrupt_);
  }

  const Box& start_slab() const { return start_.footing.stance.slab().box; }

  Diagnosis diagnosis() {
    return {barriers_, ground_.gait().radius * grid_.voxel_size(), path_};
  }

  // Line of sight to the goal is tested at half the walker's height, so that
  // bumps in the ground do not block it.
  Tolerance tolerance() const {
    return {barriers_.snapshot.map(), request_.goal_tolerance,
            grid_.ToWorld(aim_), grid_.ToWorld(aim_) + rise(), rise()};
  }
  Vec3 rise() const {
    return Vec3(ground_.axes().Raise(
        PlanPoint(0),
        InVoxels(ground_.gait().height) / 2 * grid_.voxel_size()));
  }

  absl::Status ExplainNoWalk(const Footing& goal) {
    const Failure::End shut_in =
        ShutIn(ground_, start_slab(), goal.stance.slab().box);
    const double height = InVoxels(ground_.gait().height);
    const auto from = bare_.Under(start_.footing.point, height, 1);
    const auto to = bare_.Under(goal.point, height, 1);
    Line line;
    State state = State::kExhausted;
    if (&bare_ != &ground_ && from && to) {
      AIRLANE_ASSIGN_OR_RETURN(
          state,
          finder_.Find(bare_, *from, *to, {}, ~uint32_t{0}, interrupt_, line));
    }
    if (state != State::kArrived) {
      diagnosis().Unreachable({.end = shut_in}, "walk");
      return absl::OkStatus();
    }
    // A walker meets an obstacle with its middle, not with its feet.
    const GridPoint middle(rise() / grid_.voxel_size());
    for (GridPoint& point : line) point += middle;
    diagnosis().UnreachableByBarrier(
        shut_in, "walk", line,
        [&](const GridPoint& point) -> std::optional<bool> {
          const auto footing = ground_.Under(point - middle, 1, 1);
          if (!footing) return std::nullopt;
          return ground_.Connects(start_slab(), footing->stance.slab().box);
        });
    return absl::OkStatus();
  }

  bool HasNoWay() const {
    return path_.points.empty() && path_.status != PathStatus::kBudgetExhausted;
  }

  // Walks to the reachable place nearest the goal, if that is within
  // `distance`.
  absl::Status Approach(double distance, PathStatus status) {
    const std::optional<Footing> nearest = ground_.Nearest(
        aim_, distance / grid_.voxel_size(),
        [&](const Box& slab) { return ground_.Connects(start_slab(), slab); },
        [&](const Footing& footing) {
          return status == PathStatus::kPartial ||
                 tolerance().IsMetAt(grid_.ToWorld(footing.point));
        },
        interrupt_);
    if (!nearest) return absl::OkStatus();
    return GoTo({*nearest, grid_.ToWorld(nearest->point)}, status);
  }

  // Leaves the path alone if there is no walk.
  absl::Status GoTo(const Feet& end, PathStatus status) {
    const uint32_t budget = request_.max_expansions;
    Line line;
    AIRLANE_ASSIGN_OR_RETURN(
        const State state,
        finder_.Find(ground_, start_.footing, end.footing, request_.search,
                     budget, interrupt_, line));
    if (state == State::kExhausted) return absl::OkStatus();
    path_.status = status;
    path_.expansions = finder_.expansions();
    if (request_.trace) path_.trace = TraceOfSearch();
    if (state == State::kSearching) {
      path_.message = BudgetSpentMessage(budget);
      path_.status = request_.allow_partial ? PathStatus::kPartial
                                            : PathStatus::kBudgetExhausted;
      if (!request_.allow_partial) return absl::OkStatus();
    } else if (status == PathStatus::kComplete) {
      path_.message.clear();
      path_.failure.reset();
    }
    path_.points = InWorld(barriers_.snapshot.map(), {}, line);
    path_.points.front() = start_.point;
    if (line.back() == end.footing.point) path_.points.back() = end.point;
    if (path_.status == PathStatus::kComplete) tolerance().Trim(path_.points);
    path_.cost = path_.length = LengthOf(path_.points);
    return absl::OkStatus();
  }

  Trace TraceOfSearch() const {
    Trace trace;
    for (uint32_t i = 0; i < finder_.expansions() && i < limits::kTracedCells;
         ++i) {
      trace.cells.push_back(grid_.ToWorld(finder_.search().box(i).voxels));
    }
    for (const Footing& corner : finder_.corners()) {
      trace.raw_points.push_back(grid_.ToWorld(corner.point));
    }
    return trace;
  }

  const Barriers barriers_;
  const Grid& grid_;
  const Ground& ground_;
  const Ground& bare_;
  const PathRequest& request_;
  WalkFinder& finder_;
  Interrupt interrupt_;
  Feet start_;
  GridPoint aim_{0};  // The goal, placed on the ground if possible.
  Path path_;
};

}  // namespace

absl::StatusOr<Path> FindWalk(const Snapshot& snapshot, const Ground& ground,
                              const Ground& bare, const PathRequest& request,
                              WalkFinder& finder, Interrupt interrupt) {
  return Walk(snapshot, ground, bare, request, finder, interrupt).Run();
}

}  // namespace airlane
