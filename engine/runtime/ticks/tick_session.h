#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "engine/flight/path_tracker.h"
#include "engine/flight/tick.h"
#include "engine/runtime/ticks/opening_watch.h"
#include "engine/runtime/ticks/repath_queue.h"
#include "engine/runtime/ticks/stream_agents.h"
#include "engine/runtime/ticks/tick_searches.h"
#include "engine/runtime/ticks/tick_updates.h"
#include "engine/runtime/worlds/live_world.h"

namespace airlane {

// One game's stream of ticks to one world: it turns ticks into events.
// ticks.proto gives the rules. One thread at a time.
class TickSession {
 public:
  // `wake` is called, on any thread, when there is reason to call Advance(). It
  // may still be called after the session has ended.
  TickSession(LiveWorldPtr world, WorkerPool& pool, Executor& executor,
              Observer& observer, const std::function<void()>& wake);
  ~TickSession();

  LiveWorld& world() const { return *world_; }

  // False while a tick waits for its min_revision.
  bool ready() const { return !held_; }
  bool idle() const { return ready() && searches_.idle(); }

  // Applies the tick's updates, steps its agents, and returns how long the
  // rebuild took. Needs ready().
  std::chrono::nanoseconds Take(Tick tick, Interrupt interrupt);

  // Catches up with the workers and the world, and returns what has happened.
  // Without `may_repath`, repaths wait.
  std::vector<TickEvent> Advance(bool may_repath = true);

 private:
  struct Wait;

  // A tick whose updates have been applied, and whose requests wait for its
  // min_revision.
  struct Held {
    Tick tick;
    TickDone done;
    absl::Status refusal;  // If this is an error, all its requests are refused.
    Instant arrived;
    std::shared_ptr<Wait> wait;
  };

  // An agent that has asked for tracking. It lasts until it is released.
  struct TrackedAgent {
    Vec3 position{0};
    Vec3 velocity{0};
    bool reported = false;  // Since its last request.
    std::optional<PathAsk> tracked{};
    std::vector<Vec3>
        points{};  // Its last path, if that had via points or times.
    std::vector<double> times{};
  };

  void Resume(Interrupt interrupt);
  absl::Status Admit(const PathAsk& ask);
  absl::Status Restore(TrackedPath& path);
  void Report(const AgentPosition& report);
  void Refuse(const PathAsk& ask, absl::Status why);
  void DeliverOutcomes();
  void CatchUp(SnapshotPtr snapshot);

  // Notes where the agent of a path is, for its repath.
  TrackedAgent& Locate(const PathAsk& ask, const std::vector<Vec3>& points,
                       const std::vector<double>& times);

  // Records a path that was given to the tracker, or reports it if the tracker
  // found it blocked.
  void Watch(const PathAsk& ask, const std::vector<Vec3>& points,
             const std::vector<double>& times,
             std::optional<Blockage> blockage);
  void ReportBlockage(AgentId agent, Blockage blockage);
  void Untrack(AgentId agent);
  void Block(const PathAsk& ask, Blockage blockage);

  // Watches for a better answer than `path`, if the request is tracked.
  void AwaitOpening(const PathAsk& ask, const Path& path,
                    const SnapshotPtr& searched);
  void TellOfOpenings();

  // Starts as many of the owed repaths as the queue has room for.
  void Repath();

  Revision Stamp(const Snapshot& snapshot) const {
    return world_->RevisionAt(snapshot.revision());
  }

  const LiveWorldPtr world_;
  Observer& observer_;
  const uint32_t max_expansions_;
  const std::shared_ptr<const LiveWorld::Callback> wake_;
  TickSearches searches_;
  OpeningWatch openings_;
  PathTracker tracker_;
  const std::shared_ptr<FlightBoard> board_ = world_->traffic().OpenBoard();
  absl::flat_hash_map<AgentId, TrackedAgent> tracked_agents_;
  std::unique_ptr<StreamAgents>
      agents_;  // Null until a tick has work for them.
  std::optional<Held> held_;
  RepathQueue owed_repaths_;
  std::vector<TickEvent> events_;
};

}  // namespace airlane
