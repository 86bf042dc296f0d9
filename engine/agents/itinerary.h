// The timed path of an agent that can hover, which it flies in place of its
// corridor wherever scheduled bodies may cross that.
#pragma once

#include <span>
#include <vector>

#include "engine/agents/step_context.h"
#include "engine/avoidance/mover.h"
#include "engine/search/planning/planner.h"

namespace airlane {

class Itinerary {
 public:
  // The scheduled bodies that the agent must miss. `target` may be null.
  static Hazards HazardsFor(const Mover& mover, const Timetable* target,
                            const StepContext& step);

  // Whether any of them ever comes near the points.
  static bool IsNeededFor(std::span<const Vec3> points, const Mover& mover,
                          const Hazards& hazards);

  // Times a path to `request`'s goal, with as much room for error as there is.
  // The itinerary is empty unless the path is complete.
  absl::StatusOr<Path> Plan(PathRequest request, const Mover& mover,
                            const Hazards& hazards, Planner& planner,
                            const StepContext& step, Interrupt interrupt);

  bool empty() const { return points_.empty(); }
  void Clear() { points_.clear(); }

  // The rest need an itinerary that is not empty.

  // Moves on to the time on the world's clock, and returns whether a point has
  // been passed. After the last, it is empty.
  bool Advance(double time);
  std::span<const Vec3> points_left() const {
    return std::span(points_).subspan(segment_ + 1);
  }
  bool is_waiting() const { return points_[segment_] == points_[segment_ + 1]; }

  // Whether the agent is so near to where it should be that it is safe. It is
  // not once it must dodge a body that will come to the itinerary's end.
  bool IsKeptBy(const Mover& mover, double time) const;

  // Whether a schedule that is new since Plan() is in the way.
  bool IsThreatened(const Mover& mover, const Hazards& hazards,
                    double time) const;

  // The velocity that keeps the agent on time.
  Vec3 WishFor(const Mover& mover, const StepContext& step) const;

 private:
  Vec3 PointAt(double time) const;
  double TimeToDodge(const Mover& mover, const Hazards& hazards) const;

  std::vector<Vec3> points_;
  std::vector<double> times_;
  size_t segment_ = 0;
  double time_to_dodge_ = kInfinity;
  double margin_ = 0;  // Beyond the radius, from the scheduled bodies.
};

}  // namespace airlane
