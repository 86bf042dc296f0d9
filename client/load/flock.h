#pragma once

#include <deque>
#include <random>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "client/load/load_report.h"
#include "client/load/path_verifier.h"
#include "client/load/swarm_scene.h"
#include "client/sdk/game_loop.h"

namespace airlane {

// The agents and obstacles of one world of a swarm, played as a game would.
// Three agents in four wander from spot to spot, and the fourth chases another.
class Flock {
 public:
  struct Options {
    size_t agents = 0;
    double ticks_between_paths = 1;
    unsigned seed = 0;
  };

  // All four must outlive it.
  Flock(WorldLink& link, const SwarmScene& scene, PathVerifier& verifier,
        LoadReport& report, const Options& options);

  // Queues the tick's work, and flushes it. Latency counts from `due`.
  void Play(uint64_t tick, Seconds due);

  // Takes what the server has sent.
  void Listen(Seconds now);

  bool settled() const { return asked_.empty() && link_.settled(); }

  // Counts what is still unanswered as failed.
  void GiveUp(Seconds now);

 private:
  struct Agent {
    Vec3 position;
    Vec3 goal;
    double next_ask;            // A tick.
    std::vector<Vec3> ahead{};  // The next waypoint is last.
    bool stuck = false;
  };

  void MoveObstacles(uint64_t tick);
  void Ask(AgentId id, Seconds due);

  void Take(const TickDone& done);
  void Take(const PathAnswer& answer, Seconds now);
  void Follow(Agent& agent, const Path& path);

  WorldLink& link_;
  const SwarmScene& scene_;
  PathVerifier& verifier_;
  LoadReport& report_;
  const double ticks_between_paths_;
  std::mt19937 random_;

  absl::Status link_trouble_;  // Why it has no stream.

  // When the requests were due that the link itself has superseded meanwhile.
  // They count as answered only if a stream comes back.
  std::vector<Seconds> superseded_offline_;
  std::vector<Agent> agents_;
  absl::flat_hash_map<RequestId, Seconds> asked_;  // When each was due.
  absl::flat_hash_map<uint64_t, uint64_t> tick_of_flush_;

  // The latest revisions that moved the obstacles, and their ticks.
  std::deque<std::pair<uint64_t, uint64_t>> history_;
};

}  // namespace airlane
