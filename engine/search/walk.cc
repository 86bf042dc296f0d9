#include "engine/search/walk.h"

#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/search/feet.h"

namespace airlane {
namespace {

using State = WalkFinder::State;

constexpr absl::string_view kNoFooting =
    "not on ground that the walker can stand on: it is too high above any, too "
    "near a wall or a ledge, too steep, or short of head room";

class Walk {
 public:
  Walk(const Snapshot& snapshot, const Ground& ground,
       const PathRequest& request, WalkFinder& finder, Interrupt interrupt)
      : barriers_{snapshot, request.ignore, request.forbidden_zones},
        grid_(snapshot.map().grid()),
        ground_(ground),
        request_(request),
        finder_(finder),
        interrupt_(interrupt) {}

  absl::StatusOr<Path> Answer() && {
    const std::optional<Feet> start = Locate(request_.start);
    if (!start) {
      return NoRoomAt(grid_, request_.start, "start", PathStatus::kStartBlocked,
                      kNoFooting);
    }
    start_ = *start;
    const std::optional<Feet> goal = Locate(request_.goal);
    aim_ = goal ? goal->footing.point : grid_.ToGrid(request_.goal);
    if (goal) {
      path_.status = PathStatus::kUnreachable;
      path_.message = "no walk joins the start and the goal";
      path_.goal_snapped = goal->moved;
      AIRLANE_RETURN_IF_ERROR(GoTo(*goal, PathStatus::kComplete));
    } else {
      path_ = NoRoomAt(grid_, request_.goal, "goal", PathStatus::kGoalBlocked,
                       kNoFooting);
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

  bool HasNoWay() const {
    return path_.points.empty() && path_.status != PathStatus::kBudgetExhausted;
  }

  // Walks to the place nearest the goal that can be reached, if any is so near.
  absl::Status Approach(double distance, PathStatus status) {
    const Box& home = start_.footing.stance.slab().box;
    const std::optional<Footing> nearest = ground_.Nearest(
        aim_, distance / grid_.voxel_size(),
        [&](const Box& slab) { return ground_.Connects(home, slab); },
        [](const Footing& /*footing*/) { return true; }, interrupt_);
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
                     budget == 0 ? ~uint32_t{0} : budget, interrupt_, line));
    if (state == State::kExhausted) return absl::OkStatus();
    path_.status = status;
    path_.expansions = finder_.expansions();
    if (request_.trace) path_.trace = TraceOfSearch();
    if (state == State::kSearching) {
      path_.message =
          absl::StrCat("the budget of ", budget, " expansions is spent");
      path_.status = request_.allow_partial ? PathStatus::kPartial
                                            : PathStatus::kBudgetExhausted;
      if (!request_.allow_partial) return absl::OkStatus();
    } else if (status == PathStatus::kComplete) {
      path_.message.clear();
      Target{.place = {},
             .center = aim_,
             .tolerance = request_.goal_tolerance / grid_.voxel_size()}
          .Trim(line);
    }
    path_.points = InWorld(barriers_.snapshot.map(), {}, line);
    path_.points.front() = start_.point;
    if (line.back() == end.footing.point) path_.points.back() = end.point;
    if (line.back() == line.front() && request_.goal_tolerance > 0) {
      path_.points.back() = start_.point;
    }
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
  const PathRequest& request_;
  WalkFinder& finder_;
  Interrupt interrupt_;
  Feet start_;
  GridPoint aim_{0};  // The goal, on the ground if it has any.
  Path path_;
};

}  // namespace

absl::StatusOr<Path> FindWalk(const Snapshot& snapshot, const Ground& ground,
                              const PathRequest& request, WalkFinder& finder,
                              Interrupt interrupt) {
  return Walk(snapshot, ground, request, finder, interrupt).Answer();
}

}  // namespace airlane
