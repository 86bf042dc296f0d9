// One simulated game of a swarm load test.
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

// Plays one world as a game would. Three agents in four fly between random
// destinations, and the fourth follows another agent. Each also asks for its
// path now and then, which is what the test times and verifies.
class SwarmWorld {
 public:
  struct Options {
    size_t agents = 0;
    double tick_seconds = 1;
    double ticks_between_paths = 1;
    unsigned seed = 0;
  };

  // The first four arguments must outlive this object.
  SwarmWorld(WorldLink& link, const SwarmScene& scene, PathVerifier& verifier,
             LoadReport& report, const Options& options);

  // Queues the tick's work, and flushes it. Latency counts from `due`.
  void Play(uint64_t tick, Seconds due);

  // Handles the events that the server has sent.
  void Listen(Seconds now);

  bool settled() const { return asked_.empty() && link_.settled(); }

  // Counts what is still unanswered as failed.
  void GiveUp(Seconds now);

 private:
  struct Agent {
    Vec3 position;
    Vec3 goal;
    double next_ask;  // The tick in which it next asks for a path.
  };

  void MoveObstacles(uint64_t tick);
  void Dispatch(AgentId id);
  void Ask(AgentId id, Seconds due);

  void Handle(const TickDone& done);
  void Handle(const PathAnswer& answer, Seconds now);
  void Handle(const AgentReport& report);
  void Verify(const Path& path);

  WorldLink& link_;
  const SwarmScene& scene_;
  PathVerifier& verifier_;
  LoadReport& report_;
  const double tick_seconds_;
  const double ticks_between_paths_;
  std::mt19937 random_;

  absl::Status link_error_;  // Why the stream is down, or OK if it is up.

  // The due times of requests that the link itself superseded while the stream
  // was down. They count as answered only if it reconnects.
  std::vector<Seconds> superseded_offline_;
  std::vector<Agent> agents_;
  absl::flat_hash_map<RequestId, Seconds> asked_;  // When each was due.
  absl::flat_hash_map<uint64_t, uint64_t> tick_of_flush_;

  // Recent revisions that moved the obstacles, each with the tick whose
  // positions it has. The verifier needs that tick for each path.
  std::deque<std::pair<uint64_t, uint64_t>> history_;
};

}  // namespace airlane
