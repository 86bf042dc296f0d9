#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "client/load/load_report.h"
#include "client/load/swarm_scene.h"
#include "client/sdk/client.h"

namespace airlane {

// Checks a sample of a swarm's paths, on a thread of its own. It measures their
// distance to the orbiters itself, and has the server check them against the
// level, in a world that has no orbiters. It keeps that world's lease.
class PathVerifier {
 public:
  // The client and the scene must outlive it.
  PathVerifier(Client& client, std::string still_world, const SwarmScene& scene,
               double share);

  // For a path that was found with the orbiters as they were in `tick`.
  void Offer(const std::vector<Vec3>& points, uint64_t tick);

  // Checks what is left, and fills in the counts.
  absl::Status Finish(SwarmCounts& counts);

 private:
  struct Sample {
    std::vector<Vec3> points;
    uint64_t tick;
  };

  void Work(const std::stop_token& stop);
  absl::Status Check(std::span<const Sample> samples);
  bool ClearsOrbiters(const Sample& sample) const;

  Client& client_;
  const std::string still_world_;
  const SwarmScene& scene_;
  const double share_;
  double owed_ = 1;  // A sample is taken when this reaches 1.

  std::mutex mutex_;
  std::condition_variable_any pause_;
  std::vector<Sample> waiting_;

  // These belong to the thread until it ends.
  uint64_t verified_ = 0;
  uint64_t unsafe_ = 0;
  absl::Status trouble_;
  std::jthread thread_{[this](const std::stop_token& stop) { Work(stop); }};
};

}  // namespace airlane
