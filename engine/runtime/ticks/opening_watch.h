#pragma once

#include <array>
#include <deque>
#include <functional>
#include <vector>

#include "absl/container/btree_map.h"
#include "engine/flight/tick.h"
#include "engine/runtime/ticks/tick_searches.h"

namespace airlane {

// Finds the agents of a stream for whom a route has opened: those that were
// sealed off, and those whose path could now be much shorter. One thread at a
// time.
//
// A sweep notes where obstacles and zones have gone from, and where the level
// has changed. It queues the agents whose route could pass there. Each then
// gets a probe: a search at the lowest priority. Sealed agents have a queue of
// their own, because their probes are quick and more urgent. Each queue takes a
// fifth of one worker at most.
class OpeningWatch {
 public:
  // The arguments are as for TickSearches.
  OpeningWatch(uint64_t world, WorkerPool& pool, Executor& executor,
               Observer& observer, const std::function<void()>& wake);

  // These two start watching the request's agent, in place of any earlier
  // watch. They are given the snapshot that the answer came from, or null if it
  // is unknown.
  void WatchSealed(const PathAsk& ask, const Failure& failure,
                   const SnapshotPtr& searched);
  void WatchPath(const PathAsk& ask, const std::vector<Vec3>& points,
                 const SnapshotPtr& searched);

  void Forget(AgentId agent);
  void ForgetPath(
      AgentId agent,
      RequestId id);  // Only if the agent's watch is for that request.
  void Report(const AgentPosition& report);

  // Returns the requests that now have a better answer, each starting where its
  // agent is, and forgets them.
  std::vector<PathAsk> Advance(const SnapshotPtr& latest);

 private:
  struct Watched {
    PathAsk ask;
    std::vector<Vec3> points;  // Empty if the agent is sealed off.

    // Whether obstacles or zones are known to lengthen its route. Most paths
    // bend for the level alone, so the first probe searches the bare map.
    bool is_detoured = false;
    bool is_queued = false;

    // Only the level is in its way, so only an alteration can open a route.
    bool is_dormant = false;
    std::string tile{};  // The one that it waits for, if any.
  };

  struct Queue {
    std::deque<AgentId> agents;
    Instant rests_until;
  };

  void Watch(Watched watched, const SnapshotPtr& searched);
  Queue& QueueOf(const Watched& watched) {
    return queues_[watched.points.empty() ? 0 : 1];
  }
  void Enqueue(Watched& watched);

  // Returns whether a route has opened.
  bool Judge(const TickSearches::Outcome& probe, Watched& watched);
  void Sweep(const SnapshotPtr& latest);
  void StartProbes(Queue& queue, const SnapshotPtr& latest);

  // Returns whether that time has come. If not, it sets an alarm.
  bool IsDue(Instant time);

  Executor& executor_;
  const std::function<void()> wake_;
  TickSearches probes_;
  absl::btree_map<AgentId, Watched> watched_;
  std::array<Queue, 2> queues_;
  SnapshotPtr swept_;  // Null while nothing is watched.
  SnapshotPtr bare_;
  Instant next_sweep_;
  Instant alarm_;  // The last that was set.
};

}  // namespace airlane
