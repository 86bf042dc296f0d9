// A navigator's searches. navigator_steering.cc has what it does with a path.

#include "engine/agents/navigator.h"

#include <algorithm>

#include "engine/base/overloaded.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

// How many seconds apart an agent looks for a shorter route, if the world has
// changed.
constexpr double kRefreshInterval = 5;

// A wanderer fails after this many goals in a row that it cannot reach.
constexpr int kMostDraws = 64;

// An agent's own position is snapped by up to this many sizes, and out of any
// obstacle, whatever the order allows for its goal.
constexpr double kRescueDistance = 16;

bool NeedsTile(const Path& path) {
  return path.failure && path.failure->cause == Failure::Cause::kTile;
}

}  // namespace

Navigator::Navigator(OrderAgent order, double size)
    : agent_(order.agent), size_(size), details_(std::make_unique<Details>()) {
  PathRequest& options = order.options;
  details_->access = {options.radius, options.ignore, options.forbidden_zones,
                      options.altitude};
  takes_shortcuts_ = options.zone_costs.empty() && options.max_volumes == 0 &&
                     options.margin == 0;
  std::visit(Overloaded{[&](const Stop&) {
                          state_ = AgentState::kIdle;
                          wants_path_ = false;
                        },
                        [&](const MoveTo& move) {
                          details_->points = std::exchange(options.via, {});
                          details_->points.push_back(move.goal);
                        },
                        [&](const Follow& follow) {
                          follows_ = true;
                          tolerance_ = rest_distance_ = follow.distance;
                        },
                        [&](const Patrol& patrol) {
                          details_->points = patrol.points;
                        },
                        [&](const Wander&) { is_last_point_ = false; },
                        [&](const auto& /*tactic*/) { is_tactical_ = true; }},
             order.order);
  details_->point = order.first_point;
  is_in_part_frame_ = !order.part.empty() && state_ != AgentState::kIdle;
  details_->order = std::move(order);
}

void Navigator::TakeOver(Navigator& earlier) {
  if (earlier.is_aircraft_) {
    is_aircraft_ = wants_path_ = true;
    details_->autopilot = std::move(earlier.details_->autopilot);
    details_->autopilot->ForgetGoal();
  }
  if (state_ == AgentState::kIdle) return;
  is_timed_ = earlier.is_timed_;
  details_->itinerary = std::move(earlier.details_->itinerary);
  // A game that repeats its order on every tick must hear of each link once.
  if (earlier.is_at_link()) details_->link = earlier.link();
  corridor_ = std::move(earlier.corridor_);
  last_position_ = earlier.last_position_;
}

void Navigator::Pursue(const Mover& mover, const FollowTarget* target,
                       const StepContext& step) {
  if (target != nullptr) return MoveGoal(mover, *target, step);
  LoseGoal(follow()->agent ? "the agent to follow does not exist"
                           : "the body to follow does not exist",
           step);
}

void Navigator::TrackPart(const Mover& mover, const Part* part,
                          const Vec3& goal_velocity, const StepContext& step) {
  if (part == nullptr) return LoseGoal("the order's part does not exist", step);
  details_->frame = part->placement;
  MoveGoal(mover, {GoalIn(*part), goal_velocity}, step);
}

void Navigator::LoseGoal(const char* why, const StepContext& step) {
  wants_path_ = wants_path_ && is_aircraft_;
  stops_short_ = false;
  routed_goal_ = goal_ = Vec3(kInfinity);
  Fail({.message = why}, step);
}

void Navigator::NoteAlterations(const Mover& mover,
                                std::span<const Aabb> places,
                                bool has_new_links) {
  if (state_ == AgentState::kIdle || goal_.x == kInfinity) return;
  const auto is_on_its_way = [&](const Aabb& place) {
    return corridor_.Crosses(
        mover.position, place.Grown(mover.radius + mover.height + 2 * size_));
  };
  wants_path_ = wants_path_ || (has_new_links && link());
  // A tile concerns many agents at once. Their checks are staggered, so their
  // searches are too.
  is_way_altered_ =
      is_way_altered_ || std::ranges::any_of(places, is_on_its_way);
}

void Navigator::Carry(const RigidFrame& from, const RigidFrame& to) {
  corridor_.Carry(from, to);
  last_position_ = to.Carry(from, last_position_);
  if (routed_goal_.x != kInfinity) routed_goal_ = to.Carry(from, routed_goal_);
}

void Navigator::MoveGoal(const Mover& mover, const FollowTarget& target,
                         const StepContext& step) {
  goal_ = target.position;
  goal_velocity_ = target.velocity - mover.frame_velocity;
  // A goal that is fixed in the agent's own ship must count as still.
  if (glm::length(goal_velocity_) < 1e-6 * mover.max_speed) {
    goal_velocity_ = Vec3(0);
  }
  // While the target moves, those that follow it close up again.
  rest_distance_ =
      std::max(tolerance_,
               rest_distance_ - glm::length(goal_velocity_) * step.seconds / 4);
  // A target in sight of the last leg needs no search.
  const double drift = glm::distance(goal_, routed_goal_);
  if (drift == 0 || corridor_.empty() || !has_searched() ||
      state_ == AgentState::kFailed || !takes_shortcuts_ || stops_short_) {
    return;
  }
  if (HasDrifted(drift, distance_left_, size_ / 2, kTargetDrift / 4) &&
      corridor_.MoveEnd(mover, goal_ + (corridor_.end() - routed_goal_))) {
    routed_goal_ = goal_;
  }
}

bool Navigator::NeedsSearch(const Mover& mover, const StepContext& step) {
  if (is_aircraft_) {
    return wants_path_ = wants_path_ || AircraftNeedsSearch(mover, step);
  }
  if (wants_path_ || step.now < last_check_time_ + kCheckInterval ||
      state_ == AgentState::kIdle || goal_.x == kInfinity || is_at_link()) {
    return wants_path_;
  }
  last_check_time_ = step.now;
  if (is_way_altered_) return wants_path_ = true;
  const bool has_changed =
      std::exchange(checked_changes_, step.changes) != step.changes;
  const bool is_stale = searched_changes_ != step.changes;
  const double age = step.now - last_search_time_;
  const double drift = glm::distance(goal_, routed_goal_);
  if (is_tactical_ && NeedsNewPlace(step, has_changed)) {
    return wants_path_ = true;
  }
  if (state_ == AgentState::kFailed) {
    return wants_path_ = age >= kRetryInterval &&
                         (is_stale || drift > size_ || !is_last_point_ ||
                          details_->is_barred_by_body ||
                          mover.position != last_position_);
  }
  if (HasDrifted(drift,
                 std::min(distance_left_, glm::distance(mover.position, goal_)),
                 size_, kTargetDrift)) {
    return wants_path_ = true;
  }
  if (NeedsTiming(mover, step)) return wants_path_ = true;
  if (mover.wish == Vec3(0)) return false;

  // Other agents may have pushed it behind a wall.
  const bool is_lost =
      mover.met_wall &&
      ((progress_.stalled_seconds() > kWaitSeconds && age >= kRetryInterval &&
        !mover.is_held) ||
       mover.walls.SweepBarriers(mover.position, corridor_.next(),
                                 mover.walls.radius / 2));
  const bool is_blocked = has_changed && corridor_.IsObstructed(mover);
  step.report.blocked_paths += is_blocked ? 1 : 0;
  return wants_path_ = is_lost || is_blocked ||
                       (is_stale && age >= kRefreshInterval &&
                        state_ != AgentState::kArrived);
}

PathRequest Navigator::RequestFrom(const Mover& mover) {
  PathRequest request = order().options;
  if (const auto* wander = std::get_if<Wander>(&order().order)) {
    if (corridor_.empty() || !has_searched()) {
      details_->own_goal =
          wander->center +
          PointInBall(Scramble(agent_) + ++details_->draws) * wander->distance;
    }
    if (mover.is_walker()) request.snap_distance = wander->distance;
  } else if (!follows_) {
    details_->own_goal = details_->points[details_->point];
    is_last_point_ = !std::holds_alternative<Patrol>(order().order) &&
                     details_->point + 1 == details_->points.size();
  }
  if (!is_last_point_) request.other_goals.clear();
  if (!follows_) goal_ = details_->frame.ToWorld(details_->own_goal);
  for (Vec3& other : request.other_goals) {
    other = details_->frame.ToWorld(other);
  }
  // A target may be where this agent does not fit.
  if (follows_ && request.snap_distance == kDefaultSnap) {
    request.snap_distance = tolerance_ + 4 * size_;
  }
  request.start = mover.position;
  request.goal = goal_;
  if (request.curve) request.curve->velocity = mover.velocity;
  return request;
}

absl::StatusOr<Path> Navigator::Search(Mover& mover, Planner& planner,
                                       const StepContext& step,
                                       Interrupt interrupt) {
  if (is_aircraft_) return SearchAsAircraft(mover, planner, step, interrupt);
  PathRequest request = RequestFrom(mover);
  const auto find = [&] {
    return planner.Find(step.snapshot, planner.Parse(step.snapshot, request),
                        interrupt);
  };
  AIRLANE_ASSIGN_OR_RETURN(Path path, find());
  if (path.status == PathStatus::kStartBlocked && !NeedsTile(path)) {
    // A search from the agent to itself, with a long snap, finds where it can
    // get out.
    const double snap =
        std::exchange(request.snap_distance, kRescueDistance * size_);
    step.snapshot.obstacles().ForEachIn(
        {mover.position, mover.position}, [&](const Obstacle& obstacle) {
          request.snap_distance += MaxComponent(obstacle.bounds().size()) / 2;
        });
    const Vec3 goal = std::exchange(request.goal, request.start);
    AIRLANE_ASSIGN_OR_RETURN(const Path way_out, find());
    if (!way_out.points.empty()) {
      request.start = way_out.points.front();
      request.goal = goal;
      request.snap_distance = snap;
      AIRLANE_ASSIGN_OR_RETURN(path, find());
      path.start_snapped = true;
    }
  }
  NoteSearch(mover, step);
  AIRLANE_RETURN_IF_ERROR(Time(mover, planner, step, interrupt, path));
  Adopt(mover, path, step);
  return path;
}

void Navigator::NoteSearch(const Mover& mover, const StepContext& step) {
  wants_path_ = is_way_altered_ = false;
  last_search_time_ = step.now;
  // Agents that start together then take turns to check.
  last_check_time_ = step.now - kCheckInterval / 2 * (mover.seed % 16) / 16;
  searched_changes_ = checked_changes_ = step.changes;
  routed_goal_ = goal_;
}

// After a failure, whether it is a wanderer that will try another goal.
bool Navigator::DrawsAgain() {
  if (!std::holds_alternative<Wander>(order().order) ||
      ++details_->failures >= kMostDraws) {
    return false;
  }
  corridor_.Clear();
  return wants_path_ = true;
}

void Navigator::Adopt(Mover& mover, const Path& path, const StepContext& step) {
  const bool awaits_tile = NeedsTile(path) &&
                           path.status != PathStatus::kGoalBlocked &&
                           step.snapshot.alterations().streaming.enabled;
  const std::optional<LinkAhead> last_link =
      std::exchange(details_->link, std::nullopt);
  stops_short_ = awaits_tile || !path.links.empty();
  if (awaits_tile) {
    details_->awaited_tile = path.failure.value_or(Failure()).name;
  }
  if (path.status == PathStatus::kComplete || awaits_tile) {
    details_->failures = 0;
    if (state_ == AgentState::kFailed) Enter(AgentState::kMoving, step);
  } else if (DrawsAgain()) {
    return;
  } else {
    Fail(path, step);
  }
  last_position_ = mover.position;
  if (path.points.empty()) {
    corridor_.Clear();
    if (awaits_tile) Enter(AgentState::kWaiting, step);
    return;
  }

  // An agent that was put a little under a floor, or a walker that is off its
  // ground, cannot move to its path.
  const Vec3& start = path.points.front();
  if (mover.is_walker()
          ? !mover.walls.Walk(mover.position, mover.position)
          : path.start_snapped &&
                step.snapshot.map().WallBetween(
                    mover.position, start, Map::FromSurface::kEitherSide)) {
    last_position_ = mover.position = start;
    mover.velocity = Vec3(0);
  }
  std::span<const Vec3> points = path.points;
  if (!path.links.empty()) {
    const PathLink& link = path.links.front();
    details_->link = {
        link.name, points[link.index + 1],
        last_link && last_link->name == link.name && last_link->is_announced &&
            glm::distance(mover.position, points[link.index]) < 4 * size_};
    points = points.first(link.index + 1);
  }
  corridor_.Set(points, mover.is_walker() ? mover.walls.up() : Vec3(0));
}

void Navigator::Fail(const Path& path, const StepContext& step) {
  corridor_.Clear();
  progress_ = {};
  distance_left_ = kInfinity;
  details_->is_barred_by_body =
      path.failure && path.failure->cause == Failure::Cause::kBody;
  const PathStatus before = last_failure().status;
  details_->last_failure = {
      agent_,      AgentEvent::Kind::kFailed, 0, path.status, path.message,
      path.failure};
  if (std::exchange(state_, AgentState::kFailed) == AgentState::kFailed &&
      before == path.status) {
    return;
  }
  step.report.events.push_back(last_failure());
}

void Navigator::Restart() {
  if (state_ == AgentState::kIdle) return;
  corridor_.Clear();
  progress_ = {};
  details_->link.reset();
  stops_short_ = false;
  wants_path_ = true;
}

}  // namespace airlane
