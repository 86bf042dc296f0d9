// What a navigator does about scheduled bodies.

#include "engine/agents/navigator.h"
#include "engine/avoidance/moving_solids.h"
#include "engine/base/status_macros.h"

namespace airlane {

// An agent must not plan to miss the body that it is following.
Hazards Navigator::HazardsFor(const Mover& mover,
                              const StepContext& step) const {
  const Body* target =
      follows_ ? step.snapshot.contents().bodies.Find(follow()->body) : nullptr;
  return Itinerary::HazardsFor(
      mover, target != nullptr ? target->timetable.get() : nullptr, step);
}

bool Navigator::NeedsTiming(const Mover& mover, const StepContext& step) const {
  if (step.snapshot.contents().schedules.size() == 0 || mover.is_walker()) {
    return false;
  }
  const Hazards hazards = HazardsFor(mover, step);
  if (is_timed_) {
    return !mover.is_on_time ||
           details_->itinerary.IsThreatened(mover, hazards, step.clock);
  }
  return !corridor_.empty() && distance_left_ > rest_distance_ + 4 * size_ &&
         Itinerary::IsNeededFor(corridor_.Points(mover.position), mover,
                                hazards);
}

// Replaces the path, up to its first link, by a timed one.
absl::Status Navigator::Time(const Mover& mover, Planner& planner,
                             const StepContext& step, Interrupt interrupt,
                             Path& path) {
  is_timed_ = false;
  if (step.snapshot.contents().schedules.size() == 0 || mover.is_walker() ||
      path.points.empty()) {
    return absl::OkStatus();
  }
  const size_t end =
      path.links.empty() ? path.points.size() - 1 : path.links.front().index;
  const Hazards hazards = HazardsFor(mover, step);
  if (!Itinerary::IsNeededFor(std::span(path.points).first(end + 1), mover,
                              hazards)) {
    return absl::OkStatus();
  }

  PathRequest request = order().options;
  request.start = path.points.front();
  request.goal = path.points[end];
  request.goal_tolerance = 0;
  request.other_goals.clear();
  AIRLANE_ASSIGN_OR_RETURN(
      Path timed, details_->itinerary.Plan(request, mover, hazards, planner,
                                           step, interrupt));
  timed.expansions = path.expansions += timed.expansions;
  if (details_->itinerary.empty()) {
    // An agent that is in a body's way is left to dodge it, and may find a time
    // once it is clear.
    if (timed.failure && timed.failure->cause == Failure::Cause::kBody &&
        timed.status != PathStatus::kStartBlocked &&
        !hazards.FirstOn({mover.position, step.clock},
                         {mover.position, step.clock + kMostSecondsToDodge})) {
      path = std::move(timed);
    }
    return absl::OkStatus();
  }
  is_timed_ = true;
  for (PathLink& link : path.links) {
    link.index += static_cast<uint32_t>(timed.points.size() - 1 - end);
  }
  timed.points.insert(timed.points.end(),
                      path.points.begin() + static_cast<ptrdiff_t>(end) + 1,
                      path.points.end());
  path.points = std::move(timed.points);
  return absl::OkStatus();
}

// Overrides the wish that the corridor has given.
void Navigator::KeepTime(Mover& mover, const StepContext& step) {
  Itinerary& itinerary = details_->itinerary;
  const bool has_passed_point = itinerary.Advance(step.clock);
  is_timed_ = !itinerary.empty() && !corridor_.empty() && mover.wish != Vec3(0);
  if (!is_timed_) return;
  mover.is_on_time = itinerary.IsKeptBy(mover, step.clock);
  // An agent that is on time may have cut a corner that the corridor still has.
  if (has_passed_point && mover.is_on_time && !follows_) {
    std::vector<Vec3> points = {mover.position};
    points.insert(points.end(), itinerary.points_left().begin(),
                  itinerary.points_left().end());
    corridor_.Set(points, Vec3(0));
  }
  mover.wish = itinerary.WishFor(mover, step);
  mover.wish_distance =
      glm::distance(mover.position, itinerary.points_left().front());
  if (!mover.is_on_time) return;
  progress_ = closing_ = {};
  if (itinerary.is_waiting() && state_ == AgentState::kMoving) {
    Enter(AgentState::kWaiting, step);
  }
}

}  // namespace airlane
