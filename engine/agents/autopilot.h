// Flies an agent that is an aircraft. It cannot brake to a stop, so it is kept
// safe in another way: it flies its curve exactly, and every curve goes on past
// its goal to a circle. A new curve replaces the old only once it has been
// found.
#pragma once

#include <optional>

#include "engine/agents/step_context.h"
#include "engine/avoidance/mover.h"
#include "engine/search/planning/planner.h"

namespace airlane {

class Autopilot {
 public:
  // The options must have the agent's radius and limits.
  explicit Autopilot(const AgentOptions& options);

  // The limits of an aircraft's curves, added to those that an order gives.
  static CurveRequest CurveFor(const AgentOptions& options,
                               const std::optional<CurveRequest>& ordered);

  // Finds a curve for the request, and flies it if there is one.
  absl::StatusOr<Path> FlyTo(PathRequest request, const Mover& mover,
                             Planner& planner, const StepContext& step,
                             Interrupt interrupt);

  // The same for a curve to the nearest circle. `options` says what blocks it.
  absl::StatusOr<Path> Hold(const PathRequest& options, const Mover& mover,
                            Planner& planner, const StepContext& step,
                            Interrupt interrupt);

  // Whether it is on a curve, where the last step put it.
  bool IsOnCourse(const Mover& mover) const;

  // Whether it can fly on for long enough to turn away from anything.
  bool IsSafe(const Mover& mover, const StepContext& step) const;

  // Sets the agent's velocity. With no curve, it flies straight on, and it
  // stops dead rather than hit a wall.
  void Steer(Mover& mover, const StepContext& step);

  // True once, when it has passed the goal of FlyTo().
  bool TakeArrival(const StepContext& step);
  void ForgetGoal() { arrival_ = kInfinity; }

  // Appends `position` and the curve from then on, with one lap of its circle.
  void AppendCurve(const Vec3& position, double time,
                   std::vector<Vec3>& points) const;

  double turn_radius() const { return turn_radius_; }
  double bank() const { return bank_; }

  // Its curve, for other agents to avoid, on the crowd's clock. Null if it has
  // none.
  const TimetablePtr& timetable() const { return timetable_; }

 private:
  struct Motion {
    Vec3 position;
    Vec3 velocity;
    double bank = 0;
  };

  // The time on the curve, within the first lap of its circle.
  double OwnTime(double time) const;

  // Nothing after the end of a curve with no circle.
  std::optional<Motion> MotionAt(double time) const;
  Hazards HazardsFor(const Mover& mover, const StepContext& step) const;
  Vec3 VelocityOf(const Mover& mover, const StepContext& step) const;
  void Adopt(const Path& path, const StepContext& step);

  double radius_;
  uint32_t avoids_;
  double turn_radius_ = 0;
  CurveRequest limits_;

  std::vector<Vec3> points_;
  Curve curve_;
  double began_ = 0;  // The curve's times count from this.
  double arrival_ = kInfinity;
  uint64_t planned_changes_ = 0;
  TimetablePtr timetable_;

  Vec3 expected_{0};
  double bank_ = 0;
};

}  // namespace airlane
