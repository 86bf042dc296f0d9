#include "engine/search/flying/leg.h"

#include <optional>
#include <utility>

#include "engine/base/status_macros.h"
#include "engine/octree/sight.h"
#include "engine/search/ends/diagnosis.h"
#include "engine/search/ends/tolerance.h"
#include "engine/search/flying/frontier.h"
#include "engine/search/flying/leg_line.h"
#include "engine/search/flying/line_finder.h"
#include "engine/search/flying/no_route.h"
#include "engine/world/altitude.h"

namespace airlane {
namespace {

using Outcome = RouteFinder::Outcome;

constexpr absl::string_view kBlockedByLevel =
    "inside or too near the level's geometry, or in space that the bake left "
    "out, such as under the ground; a larger snap distance may free it";

class Leg {
 public:
  Leg(const LegContext& context, const PathRequest& request, Path& path)
      : interrupt_{context.interrupt},
        context_{context.snapshot, context.view,     context.zone_costs,
                 interrupt_,       context.finder,   context.scratch_line,
                 context.group,    context.explains, context.band_reach},
        request_(request),
        finder_(context.finder),
        line_(context.scratch_line),
        path_(path),
        map_(context.snapshot.map()),
        view_(context.view),
        barriers_{context.snapshot, request.ignore, request.forbidden_zones},
        band_(InGrid(map_, request.altitude)),
        radius_(request.radius.value_or(view_.layer().radius())),
        ends_(barriers_, context.view, request.altitude, radius_,
              request.snap_distance, interrupt_) {}

  absl::Status Run() && {
    ResetBudget();
    AIRLANE_RETURN_IF_ERROR(Solve());
    path_.expansions = finder_.spent();
    if (request_.trace) path_.trace = TraceOfSearch();
    return interrupt_.status();
  }

 private:
  void ResetBudget() {
    record_ = {};
    finder_.Begin({request_.max_expansions, &request_.search,
                   &context_.zone_costs, request_.curve.has_value(),
                   request_.trace ? &record_ : nullptr});
  }

  absl::Status Solve() {
    std::optional<PathEnd> start = FindEnd(request_.start);
    if (!start) {
      ReportBlocked(Failure::End::kStart, request_.start);
      return absl::OkStatus();
    }
    start_ = *std::move(start);
    goal_ = FindGoal();
    path_.start_snapped = start_.snapped;
    path_.goal_snapped = goal_ && goal_->snapped;
    AIRLANE_ASSIGN_OR_RETURN(const bool settled, FlyToGoal());
    if (settled) return absl::OkStatus();
    if (const std::optional<Frontier> frontier = FrontierOnTheWay()) {
      return FlyToFrontier(*frontier);
    }

    if (!goal_) {
      ReportBlocked(Failure::End::kGoal, request_.goal);
    } else if (context_.explains) {
      ExplainNoRoute(context_, request_, start_.place, goal_->place, path_);
    } else {
      path_.status = PathStatus::kUnreachable;
    }
    // Expansions that were spent on proving and explaining that there is no
    // route do not count against the budget.
    ResetBudget();
    return request_.allow_partial && path_.status != PathStatus::kOutOfBounds
               ? Approach()
               : absl::OkStatus();
  }

  // Nothing unless tiles that are not loaded could join the two ends.
  std::optional<Frontier> FrontierOnTheWay() const {
    if (map_.tiling().empty()) return std::nullopt;
    const bool is_goal_open =
        goal_ ? FindFrontier(context_, band_, goal_->place, start_.place.point)
                    .has_value()
              : context_.snapshot.MissingTileAt(request_.goal) != nullptr;
    if (!is_goal_open) return std::nullopt;
    return FindFrontier(context_, band_, start_.place,
                        map_.grid().ToGrid(request_.goal));
  }

  absl::Status FlyToFrontier(const Frontier& frontier) {
    ResetBudget();
    AIRLANE_RETURN_IF_ERROR(FlyTo(frontier.place, nullptr).status());
    if (path_.status == PathStatus::kComplete) {
      Diagnosis(barriers_, radius_, path_).StopsAtTile(frontier.tile->name);
    }
    return absl::OkStatus();
  }

  void ReportBlocked(Failure::End end, const Vec3& point) {
    Diagnosis(barriers_, radius_, path_)
        .Blocked(end, point, request_.altitude, kBlockedByLevel);
  }

  // An end must not snap out of a tile that is not loaded, since it may be free
  // there.
  std::optional<PathEnd> FindEnd(const Vec3& point) const {
    return context_.snapshot.MissingTileAt(point) == nullptr ? ends_.Find(point)
                                                             : std::nullopt;
  }

  std::optional<PathEnd> FindGoal() const {
    GroupCache* group = context_.group;
    if (group == nullptr) return FindEnd(request_.goal);
    if (!std::exchange(group->has_sought_goal, true)) {
      group->goal = FindEnd(request_.goal);
    }
    return group->goal;
  }

  // FlyToGoal() and FlyTo() return false if no route exists, even without the
  // altitude band. Otherwise they have stored the result in path_.

  absl::StatusOr<bool> FlyToGoal() {
    if (request_.goal_tolerance > 0 && tolerance().IsMetAt(start_.point)) {
      path_.points.assign(2, start_.point);
      path_.status = PathStatus::kComplete;
      path_.goal_snapped = false;
      return true;
    }
    if (goal_) {
      AIRLANE_ASSIGN_OR_RETURN(const bool settled,
                               FlyTo(goal_->place, &*goal_));
      if (settled) return true;
      if (TryOtherSideOfSurface()) return FlyTo(goal_->place, &*goal_);
    }
    const std::optional<Place> near = PlaceWithinTolerance();
    return near ? FlyTo(*near, nullptr) : false;
  }

  // `end` is the goal if `place` is the goal's own place, and otherwise null.
  absl::StatusOr<bool> FlyTo(const Place& place, const PathEnd* end) {
    const EarlierPath earlier{EarlierLine(place, end),
                              request_.goal_tolerance / voxel()};
    AIRLANE_ASSIGN_OR_RETURN(
        const LineResult result,
        FindLine(context_, start_.place, {place, band_}, earlier, line_));
    if (result.outcome == Outcome::kUnreachable) {
      ResetBudget();
      return false;
    }
    path_.reused = result.reused;
    StoreResult(result.outcome,
                result.outcome == Outcome::kArrived ? end : nullptr);
    return true;
  }

  // A start or goal that lies on a surface may have been snapped to the wrong
  // side of it. Returns whether another side connects with the other end.
  bool TryOtherSideOfSurface() {
    if (!goal_->is_in_free_voxel()) {
      if (auto goal = ends_.FindConnectedTo(request_.goal, start_)) {
        goal_ = std::move(goal);
        return true;
      }
    }
    if (start_.is_in_free_voxel()) return false;
    auto start = ends_.FindConnectedTo(request_.start, *goal_);
    if (!start) return false;
    start_ = *std::move(start);
    return true;
  }

  // For a goal that cannot be reached: the nearest reachable place that is
  // within the goal tolerance.
  std::optional<Place> PlaceWithinTolerance() const {
    if (request_.goal_tolerance == 0) return std::nullopt;
    const Tolerance arrival = tolerance();
    const GridPoint goal = map_.grid().ToGrid(request_.goal);
    const auto will_do = [&](const Box& box) {
      return Reaches(box) && arrival.IsMetAt(map_.grid().ToWorld(
                                 band_.NearestIn(box.voxels, goal)));
    };
    const std::optional<Box> box = view_.tree().NearestBox(
        goal, request_.goal_tolerance / voxel(), will_do, interrupt_, band_);
    if (!box) return std::nullopt;
    return Place{band_.NearestIn(box->voxels, goal), *box};
  }

  // Makes a partial path, to the reachable place that is nearest the goal.
  absl::Status Approach() {
    const GridPoint goal =
        goal_ ? goal_->place.point : map_.grid().ToGrid(request_.goal);
    AIRLANE_ASSIGN_OR_RETURN(const Box box, NearestReachable(goal));
    std::string reason = std::move(path_.message);
    std::optional<Failure> cause = std::move(path_.failure);
    AIRLANE_RETURN_IF_ERROR(
        FlyTo({band_.NearestIn(box.voxels, goal), box}, nullptr).status());
    path_.status = PathStatus::kPartial;
    path_.message = std::move(reason);
    path_.failure = std::move(cause);
    return absl::OkStatus();
  }

  // The reachable box nearest the goal. Members of a group that are cut off in
  // the same component share the answer.
  absl::StatusOr<Box> NearestReachable(const GridPoint& goal) const {
    const auto find = [&] {
      return view_.tree()
          .NearestBox(
              goal, kInfinity, [this](const Box& box) { return Reaches(box); },
              interrupt_, band_)
          .value_or(start_.place.box);
    };
    if (context_.group == nullptr) return find();
    AIRLANE_ASSIGN_OR_RETURN(const RegionTree regions,
                             RegionTree::Of(view_.tree(), interrupt_));
    const auto [known, is_new] = context_.group->nearest_boxes.try_emplace(
        regions.ComponentAt(start_.place.box.voxels.lo));
    if (is_new) known->second = find();
    return known->second;
  }

  // Whether the start connects to `box`, ignoring the altitude band.
  bool Reaches(const Box& box) const {
    return view_.Connects(start_.place.box, box, interrupt_);
  }

  // The request's earlier path in grid space, or an empty line if it cannot be
  // reused: a curve needs more room than that path is sure to have, and repairs
  // ignore the altitude band. If the goal has not moved, the line is made to
  // end at `place`, since the earlier path went on past it to the exact goal,
  // or stopped short at the goal tolerance.
  Line EarlierLine(const Place& place, const PathEnd* end) const {
    const std::vector<Vec3>& earlier = request_.earlier_path;
    Line line;
    if (earlier.empty() || request_.curve || band_.is_limited()) return line;
    for (const Vec3& point : earlier) line.push_back(map_.grid().ToGrid(point));
    if (end == nullptr) return line;
    const double off = glm::distance(earlier.back(), end->point);
    if (off <= kInset * voxel()) {
      line.back() = place.point;
    } else if (std::abs(glm::distance(earlier.back(), request_.goal) -
                        request_.goal_tolerance) <= kInset * voxel()) {
      line.push_back(place.point);
    }
    return line;
  }

  // Turns line_ into the path's points, status and cost. `goal` is null unless
  // line_ ends at the goal's place.
  void StoreResult(Outcome outcome, const PathEnd* goal) {
    if (request_.trace && record_.raw_line.empty()) record_.raw_line = line_;
    path_.points = PointsOfLeg(context_, request_, start_, goal, line_);
    const Vec3 end = path_.points.back();
    const bool is_near =
        request_.goal_tolerance > 0 && tolerance().Trim(path_.points);
    if (is_near && goal == nullptr && context_.zone_costs.empty()) {
      HeadForGoal();
    }
    path_.start_snapped = start_.snapped;
    path_.goal_snapped =
        goal_ && goal_->snapped && !(is_near && path_.points.back() != end);
    path_.status = PathStatus::kComplete;
    if (outcome != Outcome::kArrived && !is_near) StopShort(outcome);
    path_.cost = path_.length = LengthOf(path_.points);
    if (context_.zone_costs.empty()) return;
    line_.clear();
    for (const Vec3& point : path_.points) {
      line_.push_back(map_.grid().ToGrid(point));
    }
    path_.cost += context_.zone_costs.Along(line_) * voxel();
  }

  // If the goal cannot be reached, the nearest box may be on its far side. This
  // points the path's last segment at the goal itself, if that is clear.
  void HeadForGoal() {
    std::vector<Vec3> last = {path_.points.end()[-2], request_.goal};
    if (!tolerance().Trim(last)) return;
    const GridPoint from = map_.grid().ToGrid(last.front());
    const GridPoint to = map_.grid().ToGrid(last.back());
    if (band_.Contains(to) && InSight(view_.tree(), from, to)) {
      path_.points.back() = last.back();
    }
  }

  void StopShort(Outcome outcome) {
    if (outcome == Outcome::kOutOfBand) {
      path_.status = PathStatus::kUnreachable;
      path_.message =
          "no route within the altitude band joins the start and the goal";
      path_.failure = {.cause = Failure::Cause::kAltitude};
    } else {
      path_.status = PathStatus::kBudgetExhausted;
      path_.message = BudgetSpentMessage(request_.max_expansions);
    }
    if (request_.allow_partial) {
      path_.status = PathStatus::kPartial;
    } else {
      path_.points.clear();
    }
  }

  Trace TraceOfSearch() const {
    Trace trace{.raw_points =
                    InWorld(map_, request_.altitude, record_.raw_line)};
    for (const VoxelBox& cell : record_.cells) {
      trace.cells.push_back(map_.grid().ToWorld(cell));
    }
    return trace;
  }

  Tolerance tolerance() const {
    return {map_, request_.goal_tolerance, request_.goal,
            goal_ ? goal_->eye : ends_.RaiseOntoFloor(request_.goal)};
  }
  double voxel() const { return map_.grid().voxel_size(); }

  const StickyInterrupt interrupt_;
  const LegContext context_;
  const PathRequest& request_;
  RouteFinder& finder_;
  Line& line_;
  Path& path_;
  const Map& map_;
  const View& view_;
  const Barriers barriers_;
  const Band band_;
  const double radius_;
  const EndFinder ends_;
  PathEnd start_;
  std::optional<PathEnd> goal_;
  RouteFinder::Record record_;
};

}  // namespace

absl::StatusOr<Path> FindLeg(const LegContext& context,
                             const PathRequest& request) {
  Path path;
  AIRLANE_RETURN_IF_ERROR(FindLeg(context, request, path));
  return path;
}

absl::Status FindLeg(const LegContext& context, const PathRequest& request,
                     Path& path) {
  return Leg(context, request, path).Run();
}

}  // namespace airlane
