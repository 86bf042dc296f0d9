// The load test that simulates games: a swarm of agents among moving obstacles.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "client/load/load_report.h"
#include "client/sdk/client.h"
#include "engine/base/interrupt.h"

namespace airlane {

struct SwarmOptions {
  size_t agents = 0;  // In all the worlds together.
  size_t worlds = 1;
  size_t obstacles = 0;  // In each world. They all move on every tick.
  double tick_rate = 30;
  double repath_seconds = 1;  // No agent asks more than once a tick.
  double verified_share = 0.05;

  double paths_per_second() const {
    return static_cast<double>(agents) *
           std::min(tick_rate, 1 / repath_seconds);
  }
};

// Where a swarm flies, and for how long.
struct SwarmSetup {
  std::string world;  // The test runs on clones, and leaves this one alone.
  double duration_seconds = 0;

  PathRequest query{};  // Every request's settings, except start and goal.
  std::vector<Vec3> hints{};  // See FindDestinations().
};

// Plays a game on a tick stream for each world, at a fixed rate. Latency counts
// from when a request's tick was due. Fails only if the test cannot begin.
// `interrupt` ends the test early.
absl::StatusOr<LoadReport> RunSwarm(Client& client, const SwarmSetup& setup,
                                    const SwarmOptions& options,
                                    LoadProgress progress, Interrupt interrupt);

}  // namespace airlane
