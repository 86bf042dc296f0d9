// What a navigator does for an aircraft, which has an autopilot in place of a
// corridor. Even one with no goal needs searches, for somewhere to circle.

#include "engine/agents/navigator.h"
#include "engine/base/status_macros.h"

namespace airlane {

void Navigator::MakeAircraft(const AgentOptions& options) {
  is_aircraft_ = wants_path_ = true;
  details_->autopilot = std::make_unique<Autopilot>(options);
}

// A goal that it has passed counts again once that has moved away.
bool Navigator::AircraftHasGoal() const {
  if (state_ == AgentState::kIdle || goal_.x == kInfinity) return false;
  return state_ != AgentState::kArrived ||
         glm::distance(goal_, routed_goal_) >
             std::max({size_, tolerance_, autopilot()->turn_radius() / 2});
}

bool Navigator::AircraftNeedsSearch(const Mover& mover,
                                    const StepContext& step) {
  const Autopilot& pilot = *autopilot();
  const bool has_strayed =
      pilot.timetable() != nullptr && !pilot.IsOnCourse(mover);
  if (!has_strayed && step.now < last_check_time_ + kCheckInterval) {
    return false;
  }
  last_check_time_ = step.now;
  if (!pilot.IsSafe(mover, step)) return true;
  if (!AircraftHasGoal()) return false;
  // It keeps moving, so what has failed from one place may succeed from
  // another.
  if (state_ == AgentState::kFailed) {
    return step.now >= last_search_time_ + 4 * kRetryInterval;
  }
  return state_ == AgentState::kArrived ||
         (stops_short_ && searched_changes_ != step.changes) ||
         HasDrifted(glm::distance(goal_, routed_goal_),
                    glm::distance(mover.position, goal_), size_, kTargetDrift);
}

absl::StatusOr<Path> Navigator::SearchAsAircraft(const Mover& mover,
                                                 Planner& planner,
                                                 const StepContext& step,
                                                 Interrupt interrupt) {
  Autopilot& pilot = *details_->autopilot;
  Path path;
  if (AircraftHasGoal()) {
    PathRequest request = RequestFrom(mover);
    request.goal_tolerance = std::max(request.goal_tolerance, tolerance_);
    AIRLANE_ASSIGN_OR_RETURN(
        path, pilot.FlyTo(std::move(request), mover, planner, step, interrupt));
    NoteSearch(mover, step);
    stops_short_ = path.failure &&
                   path.failure->cause == Failure::Cause::kTile &&
                   !path.points.empty();
    if (path.status == PathStatus::kComplete || stops_short_) {
      details_->failures = 0;
      Enter(AgentState::kMoving, step);
    } else {
      pilot.ForgetGoal();
      if (!DrawsAgain()) Fail(path, step);
    }
    if (!path.points.empty()) return path;
  } else {
    wants_path_ = false;
  }
  if (pilot.IsSafe(mover, step) && has_searched()) return path;
  AIRLANE_ASSIGN_OR_RETURN(Path holding, pilot.Hold(order().options, mover,
                                                    planner, step, interrupt));
  holding.expansions += path.expansions;
  last_search_time_ = step.now;
  return holding;
}

void Navigator::SteerAircraft(Mover& mover, const StepContext& step) {
  Autopilot& pilot = *details_->autopilot;
  const bool was_flying = mover.velocity != Vec3(0);
  pilot.Steer(mover, step);
  if (was_flying && mover.velocity == Vec3(0)) {
    step.report.events.push_back({agent_, AgentEvent::Kind::kStuck});
    if (state_ == AgentState::kMoving) state_ = AgentState::kStuck;
  }
  if (pilot.TakeArrival(step)) Arrive(step);
}

}  // namespace airlane
