// All the agents of one game in one world, and the step that moves them.
//
// A step has five parts. The Ferry carries the agents that are in moving parts.
// Each Navigator checks its path, and the searches that are due run, up to a
// budget. Each Navigator then turns its path into a wish. The Stepper makes
// those wishes safe. Last, the agents move.
//
// The same commands, snapshots and steps give the same result: the budget
// counts expansions, and no part reads a clock.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "engine/agents/ferry.h"
#include "engine/agents/navigator.h"
#include "engine/avoidance/stepper.h"
#include "engine/base/limits.h"

namespace airlane {

// One thread at a time. Every snapshot must be of the same map.
class Crowd {
 public:
  // Hears of each search.
  using SearchListener = std::function<void(const Path&)>;

  explicit Crowd(uint32_t max_expansions = limits::kExpansions,
                 SearchListener listener = {})
      : planner_({}, max_expansions), listener_(std::move(listener)) {}

  // A wrong command changes nothing. `delay` is as for Step().
  absl::Status Apply(const Snapshot& snapshot, const AgentCommand& command,
                     uint32_t delay = 0);

  // Moves every agent on. The poses are in the order in which the agents were
  // added, except that the last takes the place of one that is removed. The
  // game will apply the result `delay` steps late. Fails with INVALID_ARGUMENT,
  // or with CANCELLED, after which the crowd is of no further use.
  absl::StatusOr<AgentReport> Step(const Snapshot& world, double seconds,
                                   uint32_t delay = 0,
                                   Interrupt interrupt = NeverInterrupt);

  size_t size() const { return movers_.size(); }

  // These three may also be called while a step is paused in its `interrupt`.
  // The first adds the agents to the list. The second gives nothing if there is
  // no such agent.
  void List(uint32_t stream, bool with_paths, AgentList& list) const;
  std::optional<AgentDetail> Describe(const Snapshot& snapshot,
                                      AgentId id) const;

  // The command that gives an agent another order, but leaves it the search
  // options of its present one. Fails if that command would be refused.
  absl::StatusOr<OrderAgent> Reorder(AgentId id, const AgentOrder& order) const;

 private:
  struct Motion {
    Vec3 position;
    Vec3 velocity;
  };

  // What neither the Stepper nor the Navigator needs.
  struct Member {
    Vec3 facing{1, 0, 0};
    std::array<Motion, limits::kAgentDelay> past{};  // The latest is first.
    bool is_queued = false;                          // For a search.
    size_t walker = 0;
    AgentOptions options;  // With the defaults filled in.
    Passage passage{};
  };

  absl::Status Do(const Snapshot& snapshot, const AddAgent& add,
                  uint32_t delay);
  absl::Status Do(const Snapshot& snapshot, const OrderAgent& order,
                  uint32_t delay);
  absl::Status Do(const Snapshot& snapshot, const PlaceAgent& place,
                  uint32_t delay);
  absl::Status Do(const Snapshot& snapshot, const RemoveAgent& remove,
                  uint32_t delay);
  absl::StatusOr<size_t> Find(AgentId agent) const;

  // These two are in crowd_time.cc. The first moves the scheduled bodies to
  // `clock`, and adds the aircraft to them. `began` is that time on the crowd's
  // clock. It returns null if there are neither.
  SnapshotPtr AtOwnTime(const Snapshot& snapshot, double clock,
                        double began) const;
  double ReadClock(const Snapshot& snapshot, double seconds, uint32_t delay);

  void NoteChanges(const Snapshot& snapshot);
  absl::Status FindGround(size_t agent, const Snapshot& snapshot,
                          Interrupt interrupt);
  absl::Status Prepare(size_t agent, const StepContext& step,
                       Interrupt interrupt);
  std::optional<FollowTarget> TargetOf(const Follow& follow,
                                       const Snapshot& snapshot) const;
  std::vector<Vec3> WatchedBy(const AgentOrder& order,
                              const Snapshot& snapshot) const;
  std::vector<Vec3> PlacesTakenRound(size_t agent) const;
  absl::Status RunSearches(const StepContext& step, Interrupt interrupt);
  void SettleRoundGoals(const StepContext& step);
  void Move(size_t agent, double seconds);
  void TakeLinks();
  AgentPose PoseOf(size_t agent) const;
  std::string NameHoldup(size_t agent, const Snapshot& world,
                         const AgentDetail& detail) const;

  Planner planner_;

  // These three have one entry for each agent.
  std::vector<Mover> movers_;
  std::vector<Navigator> navigators_;
  std::vector<Member> members_;
  absl::flat_hash_map<AgentId, size_t> indices_;

  OwnBodies own_bodies_;
  std::deque<AgentId> search_queue_;
  std::vector<Surfaces::Ptr>
      surfaces_;  // Those that the walkers use on this step.
  std::optional<Snapshot> seen_;
  uint64_t changes_ = 0;
  double now_ = 0;
  std::optional<WorldClock>
      clock_;  // The world's, as last set, plus the steps since.
  size_t aircraft_ = 0;
  MovingSolids solids_;
  Ferry ferry_;
  Stepper stepper_;
  size_t stepped_ = 0;  // The stepper knows the agents below this index.
  SearchListener listener_;
};

}  // namespace airlane
