// Carries out one agent's order: it decides when to search and for what, turns
// the path into a wish, and says when the agent has arrived or is stuck.
//
// It leaves three things to helpers: the choice of a tactical place
// (tactician.h), timing past scheduled bodies (itinerary.h), and flying an
// aircraft (autopilot.h).
#pragma once

#include <memory>
#include <vector>

#include "engine/agents/agent_view.h"
#include "engine/agents/autopilot.h"
#include "engine/agents/corridor.h"
#include "engine/agents/itinerary.h"
#include "engine/agents/progress_watch.h"
#include "engine/agents/step_context.h"
#include "engine/search/planning/planner.h"

namespace airlane {

// A link that an agent is on its way to.
struct LinkAhead {
  std::string name;
  Vec3 exit;
  bool is_announced = false;
};

// Where the target of a Follow order is.
struct FollowTarget {
  Vec3 position{0};
  Vec3 velocity{0};
};

class Navigator {
 public:
  // `order` must have passed CheckOrder(), and its options must have the
  // agent's radius and locomotion. `size` is the agent's radius, but at least
  // half a voxel.
  Navigator(OrderAgent order, double size);

  // For an agent's first order. Later ones take the autopilot over.
  void MakeAircraft(const AgentOptions& options);
  const Autopilot* autopilot() const {
    return is_aircraft_ ? details_->autopilot.get() : nullptr;
  }

  // Keeps to the earlier order's path until this one has had its search, so
  // that frequent orders never halt the agent.
  void TakeOver(Navigator& earlier);

  AgentId agent() const { return agent_; }
  AgentState state() const { return state_; }
  const OrderAgent& order() const { return details_->order; }
  const Access& access() const { return details_->access; }
  const Corridor& corridor() const { return corridor_; }
  const Vec3& goal() const { return goal_; }

  // Null unless that is its order.
  const Follow* follow() const {
    return follows_ ? &std::get<Follow>(order().order) : nullptr;
  }

  // Call these three in this order on each step. The first, for a Follow order
  // only, says where the target is. Null means that it is gone.
  void Pursue(const Mover& mover, const FollowTarget* target,
              const StepContext& step);
  bool NeedsSearch(const Mover& mover, const StepContext& step);
  void Steer(Mover& mover, const StepContext& step);

  // In place of Pursue(), for an order in a part's frame. Null means that the
  // part is gone.
  bool is_in_part_frame() const { return is_in_part_frame_; }
  Vec3 GoalIn(const Part& part) const {
    return part.placement.ToWorld(details_->own_goal);
  }
  void TrackPart(const Mover& mover, const Part* part,
                 const Vec3& goal_velocity, const StepContext& step);

  // In place of Pursue(), for an order to hide or to keep in sight: where the
  // threats or the target are. Empty if all are gone.
  bool is_tactical() const { return is_tactical_; }
  void Watch(const Mover& mover, std::span<const Vec3> watched,
             const StepContext& step);

  // Before Search(), for such an order. It returns whether there is a place to
  // go to.
  absl::StatusOr<bool> ChoosePlace(const Mover& mover, std::vector<Vec3> taken,
                                   Planner& planner, const StepContext& step,
                                   Interrupt interrupt);
  bool has_place() const { return is_tactical_ && !details_->points.empty(); }

  // What it should face while it hovers, if anything.
  std::optional<Vec3> FocusOfGaze() const;

  // The level has changed at those places, or the links have.
  void NoteAlterations(const Mover& mover, std::span<const Aabb> places,
                       bool has_new_links);

  // Moves its path with a part.
  void Carry(const RigidFrame& from, const RigidFrame& to);

  // Searches again, and keeps to its path meanwhile.
  void Reconsider() {
    wants_path_ = wants_path_ || (state_ != AgentState::kIdle &&
                                  goal_.x != kInfinity && !is_at_link());
  }

  // Whether it is at the entry of link(), and waits to be moved to the exit.
  bool is_at_link() const {
    return stops_short_ && details_->link && details_->link->is_announced;
  }
  const std::optional<LinkAhead>& link() const { return details_->link; }

  // Finds a new path, and returns it.
  absl::StatusOr<Path> Search(Mover& mover, Planner& planner,
                              const StepContext& step, Interrupt interrupt);

  // The agent has been moved off its path.
  void Restart();

  // Whether it is not yet where it may rest, and either gets no nearer or has a
  // goal that moves.
  bool IsBalked() const {
    return has_searched() && !stops_short_ && distance_left_ > rest_distance_ &&
           (goal_velocity_ != Vec3(0) ||
            closing_.stalled_seconds() > kSettleSeconds);
  }

  // Whether `other` is between this agent and the goal of both, and will stay
  // there.
  bool IsKeptOffBy(const Navigator& other) const;

  // Counts the agent as arrived where it now is.
  void Settle(const StepContext& step);

  // These three are for the viewer. `now` is on the crowd's clock. The holdup
  // names only a link or a tile.
  void AppendPath(const Vec3& position, double now,
                  std::vector<Vec3>& points) const;
  Holdup HoldupAt(double now) const;
  const AgentEvent& last_failure() const { return details_->last_failure; }

 private:
  // How often an agent checks its path, and how often it retries after a
  // failure if anything has changed. These five are in seconds.
  static constexpr double kCheckInterval = 0.25;
  static constexpr double kRetryInterval = 0.5;
  static constexpr double kSettleSeconds = 0.3;
  // After this long without progress, an agent that others hold up is waiting.
  static constexpr double kWaitSeconds = 0.75;
  // An agent counts as held up for this long after it last was.
  static constexpr double kHeldSeconds = 1;

  // A follower searches again once its target has moved by this share of the
  // distance to it.
  static constexpr double kTargetDrift = 0.25;

  // The large parts that most steps do not read.
  struct Details {
    OrderAgent order;
    Access access;
    std::vector<Vec3> points;  // Those to visit, in order.
    size_t point = 0;
    uint64_t draws = 0;  // Of a wanderer's goals.
    int failures = 0;    // In a row.
    AgentEvent last_failure;
    std::string awaited_tile;
    std::optional<LinkAhead> link;
    RigidFrame frame;  // That of the order's points.
    Vec3 own_goal{0};  // `goal_` in that frame.
    Itinerary itinerary;
    std::unique_ptr<Autopilot> autopilot;
    std::vector<Vec3> watched;
    bool has_watched_moved = false;  // Since its place was last checked.
    bool is_barred_by_body = false;  // That was the cause of its last failure.
  };

  PathRequest RequestFrom(const Mover& mover);
  void Adopt(Mover& mover, const Path& path, const StepContext& step);
  void Fail(const Path& path, const StepContext& step);
  void LoseGoal(const char* why, const StepContext& step);
  void MoveGoal(const Mover& mover, const FollowTarget& target,
                const StepContext& step);
  void Judge(const Mover& mover, const StepContext& step);
  void FollowCorridor(Mover& mover, const StepContext& step);

  // These are in navigator_tactics.cc, navigator_timing.cc and
  // navigator_aircraft.cc.
  bool HasGoodPlace(const StepContext& step) const;
  bool NeedsNewPlace(const StepContext& step, bool has_changed);
  Hazards HazardsFor(const Mover& mover, const StepContext& step) const;
  bool NeedsTiming(const Mover& mover, const StepContext& step) const;
  absl::Status Time(const Mover& mover, Planner& planner,
                    const StepContext& step, Interrupt interrupt, Path& path);
  void KeepTime(Mover& mover, const StepContext& step);
  bool AircraftNeedsSearch(const Mover& mover, const StepContext& step);
  bool AircraftHasGoal() const;
  absl::StatusOr<Path> SearchAsAircraft(const Mover& mover, Planner& planner,
                                        const StepContext& step,
                                        Interrupt interrupt);
  void SteerAircraft(Mover& mover, const StepContext& step);

  void NoteSearch(const Mover& mover, const StepContext& step);
  bool DrawsAgain();
  bool WaitAtEnd(const StepContext& step);
  bool has_searched() const { return last_search_time_ > -kInfinity; }
  void Arrive(const StepContext& step);
  void Enter(AgentState state, const StepContext& step);

  AgentId agent_;
  AgentState state_ = AgentState::kMoving;
  bool follows_ = false;
  bool is_in_part_frame_ = false;
  bool is_tactical_ = false;
  bool is_aircraft_ = false;
  bool is_timed_ = false;  // It has an itinerary.
  bool stops_short_ =
      false;  // Its corridor ends at a link, or at a tile that is being loaded.
  bool is_last_point_ = true;  // It stays at `goal_`.
  bool takes_shortcuts_ = true;
  bool wants_path_ = true;
  bool is_way_altered_ = false;  // Since its last search.
  bool has_arrived_ = false;     // At some time, under this order.
  Holdup::Cause last_holdup_ = Holdup::Cause::kNone;
  double size_;

  Vec3 goal_{0};
  Vec3 goal_velocity_{0};
  Vec3 routed_goal_{0};  // The goal that the corridor leads to.
  Corridor corridor_;

  double tolerance_ = 0;      // How near the order asks it to come.
  double rest_distance_ = 0;  // The same, or as near as others let it come.
  double distance_left_ = kInfinity;
  Vec3 last_position_{0};
  ProgressWatch progress_;  // Along its path.
  ProgressWatch closing_;   // On its goal, which may move away as fast.

  double last_seconds_ = 0;
  double last_search_time_ = -kInfinity;
  double last_check_time_ = 0;
  double last_held_time_ = -kInfinity;
  uint64_t searched_changes_ = 0;
  uint64_t checked_changes_ = 0;
  std::unique_ptr<Details> details_;
};

}  // namespace airlane
