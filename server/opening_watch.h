#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "absl/container/btree_map.h"
#include "engine/flight/tick.h"
#include "server/agent_searches.h"

namespace airlane {

// Finds the agents of a stream for whom a route has opened: those that were
// sealed off, and those whose path could now be much shorter. One thread at a
// time.
//
// It works in sweeps. A sweep notes where obstacles and zones have gone from,
// and searches again for the agents whose route could pass there. These probes
// have the lowest priority, and take about a tenth of one worker at most.
class OpeningWatch {
 public:
  // The arguments are as for AgentSearches.
  OpeningWatch(uint64_t world, WorkerPool& pool, Executor& executor,
               Metrics& metrics, const std::function<void()>& wake);

  // These two take the place of what was watched for the request's agent, and
  // are given the snapshot that the answer came from. Null means an unknown
  // one.
  void WatchSealed(const PathAsk& ask, const SnapshotPtr& searched);
  void WatchPath(const PathAsk& ask, const std::vector<Vec3>& points,
                 const SnapshotPtr& searched);

  void Forget(AgentId agent);
  void ForgetPath(AgentId agent, RequestId id);  // If it watches that path.
  void Report(const AgentPosition& report);

  // Returns the requests that now have a better answer, each starting where its
  // agent is, and forgets them.
  std::vector<PathAsk> Advance(const SnapshotPtr& latest);

 private:
  struct Watched {
    PathAsk ask;
    std::vector<Vec3> points;  // Empty if it is sealed off.
    bool is_stale = false;     // Its answer is older than the last sweep.

    // Whether the bare map is known to have a much shorter route. Most paths
    // bend for the level alone, so the first probe asks that.
    bool is_detoured = false;
  };

  void Watch(Watched watched, const SnapshotPtr& searched);
  void Sweep(const SnapshotPtr& latest);
  void StartProbes();

  Executor& executor_;
  const std::function<void()> wake_;
  AgentSearches probes_;
  absl::btree_map<AgentId, Watched> watched_;
  std::deque<AgentId> to_probe_;
  bool has_stale_ = false;
  SnapshotPtr swept_;
  SnapshotPtr bare_;
  Instant next_sweep_;
  Instant alarm_;  // The last that was set.
};

}  // namespace airlane
