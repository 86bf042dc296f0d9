// What a navigator does under an order to hide, or to keep a target in sight.
// Its one point is the place that it has chosen.

#include "engine/agents/navigator.h"
#include "engine/agents/tactician.h"

namespace airlane {

void Navigator::Watch(const Mover& mover, std::span<const Vec3> watched,
                      const StepContext& step) {
  goal_velocity_ = Vec3(0);
  if (watched.empty()) {
    details_->watched.clear();
    details_->points.clear();
    return LoseGoal(std::holds_alternative<Hide>(order().order)
                        ? "none of the threats exists"
                        : "the target to keep in sight does not exist",
                    step);
  }
  if (std::ranges::equal(watched, details_->watched)) return;
  if (details_->watched.empty()) {
    wants_path_ = true;
  } else if (has_place() && state_ != AgentState::kFailed) {
    const Vec3 before = details_->watched.front();
    const Vec3 move = watched.front() - before;
    if (Tactician(order().order, access(), watched, step.snapshot)
            .ShouldTrail(goal_, before) &&
        glm::length(move) < mover.max_speed * kCheckInterval &&
        mover.walls.IsOpen(goal_, goal_ + move)) {
      details_->points = {goal_ + move};
      MoveGoal(mover, {goal_ + move, move / step.seconds}, step);
    }
  }
  details_->watched.assign(watched.begin(), watched.end());
  details_->has_watched_moved = true;
}

// An agent that others keep from its place is judged where it has settled.
bool Navigator::HasGoodPlace(const StepContext& step) const {
  return has_place() &&
         Tactician(order().order, access(), details_->watched, step.snapshot)
             .IsGood(rest_distance_ > 0 ? last_position_ : goal_);
}

bool Navigator::NeedsNewPlace(const StepContext& step, bool has_changed) {
  if (!has_place()) {
    return details_->has_watched_moved &&
           step.now >= last_search_time_ + kRetryInterval;
  }
  return (std::exchange(details_->has_watched_moved, false) || has_changed) &&
         !HasGoodPlace(step);
}

absl::StatusOr<bool> Navigator::ChoosePlace(const Mover& mover,
                                            std::vector<Vec3> taken,
                                            Planner& planner,
                                            const StepContext& step,
                                            Interrupt interrupt) {
  const Tactician tactician(order().order, access(), details_->watched,
                            step.snapshot);
  details_->has_watched_moved = false;
  if (state_ != AgentState::kFailed && HasGoodPlace(step)) return true;
  if (has_place() && rest_distance_ > 0) {
    taken.resize(std::min(taken.size(), limits::kTakenPlaces - 1));
    taken.push_back(goal_);
  }
  const absl::StatusOr<Vec3> place =
      tactician.Choose(mover.position, std::move(taken), planner, interrupt);
  if (absl::IsCancelled(place.status())) return place.status();
  details_->points.clear();
  if (!place.ok()) {
    goal_ = last_position_ = mover.position;
    NoteSearch(mover, step);
    Fail({.status = PathStatus::kUnreachable,
          .message = std::string(place.status().message())},
         step);
    return false;
  }
  details_->points = {*place};
  rest_distance_ = 0;
  has_arrived_ = false;
  if (state_ == AgentState::kArrived) Enter(AgentState::kMoving, step);
  return true;
}

std::optional<Vec3> Navigator::FocusOfGaze() const {
  if (state_ != AgentState::kArrived) return std::nullopt;
  if (follows_) return goal_;
  if (is_tactical_ && std::holds_alternative<KeepInSight>(order().order)) {
    return details_->watched.front();
  }
  return std::nullopt;
}

}  // namespace airlane
