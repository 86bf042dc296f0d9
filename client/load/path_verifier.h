// Checks that the paths of a swarm load test are free of collisions.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "client/load/load_report.h"
#include "client/load/swarm_scene.h"
#include "client/sdk/client.h"
#include "engine/base/status_macros.h"

namespace airlane {

// Checks a sample of the paths, on its own thread. It measures their distance
// to the moving obstacles itself, and has the server check them against the
// level in `still_world`, which has no moving obstacles. It also keeps renewing
// that world's lease.
class PathVerifier {
 public:
  // The client and the scene must outlive it.
  PathVerifier(Client& client, std::string still_world, const SwarmScene& scene,
               double share)
      : client_(client),
        still_world_(std::move(still_world)),
        scene_(scene),
        share_(share) {}

  // Queues the path if it falls in the sample. It was found with the obstacles
  // at their positions for `tick`.
  void Submit(const std::vector<Vec3>& points, uint64_t tick) {
    sample_credit_ += share_;
    if (share_ == 0 || sample_credit_ < 1) return;
    sample_credit_ -= 1;
    const std::lock_guard lock(mutex_);
    if (waiting_.size() < kMostWaiting) waiting_.push_back({points, tick});
  }

  // Checks what is left, and fills in the counts.
  absl::Status Finish(SwarmCounts& counts) {
    thread_.request_stop();
    thread_.join();
    counts.verified = verified_;
    counts.unsafe = unsafe_;
    return InContext("some paths could not be verified", error_);
  }

 private:
  static constexpr std::chrono::milliseconds kPause{250};
  static constexpr size_t kChecksInACall = 128;

  // New samples are dropped while this many wait to be checked.
  static constexpr size_t kMostWaiting = 50'000;

  struct Sample {
    std::vector<Vec3> points;
    uint64_t tick;
  };

  void Work(const std::stop_token& stop) {
    for (bool last = false; !last;) {
      std::vector<Sample> samples;
      {
        std::unique_lock lock(mutex_);
        pause_.wait_for(lock, stop, kPause, [] { return false; });
        last = stop.stop_requested();
        samples.swap(waiting_);
      }
      absl::Status status = samples.empty()
                                ? client_.RenewLease(still_world_).status()
                                : absl::OkStatus();
      for (size_t first = 0; first < samples.size() && status.ok();
           first += kChecksInACall) {
        status = Check(std::span(samples).subspan(
            first, std::min(kChecksInACall, samples.size() - first)));
      }
      // An overloaded server only makes the sample smaller.
      if (!samples.empty() && !absl::IsResourceExhausted(status)) {
        error_.Update(status);
      }
    }
  }

  absl::Status Check(std::span<const Sample> samples) {
    std::vector<Route> routes;
    for (const Sample& sample : samples) {
      routes.push_back({sample.points, scene_.query.radius, scene_.query.ignore,
                        scene_.query.forbidden_zones});
    }
    AIRLANE_ASSIGN_OR_RETURN(const auto verdicts,
                             client_.CheckPaths(still_world_, routes));
    for (size_t i = 0; i < samples.size(); ++i) {
      ++verified_;
      if (verdicts.value[i] || !ClearsOrbiters(samples[i])) ++unsafe_;
    }
    return absl::OkStatus();
  }

  bool ClearsOrbiters(const Sample& sample) const {
    for (const OrbitingObstacle& orbiter : scene_.orbiters) {
      const Vec3 center = orbiter.At(sample.tick);
      for (size_t i = 1; i < sample.points.size(); ++i) {
        const Vec3 nearest =
            ClosestOnSegment(sample.points[i - 1], sample.points[i], center);
        if (glm::distance(nearest, center) <=
            orbiter.radius + scene_.agent_radius) {
          return false;
        }
      }
    }
    return true;
  }

  Client& client_;
  const std::string still_world_;
  const SwarmScene& scene_;
  const double share_;
  double sample_credit_ = 1;  // A sample is taken when this reaches 1.

  std::mutex mutex_;
  std::condition_variable_any pause_;
  std::vector<Sample> waiting_;

  // Only the thread uses these, until it is joined.
  uint64_t verified_ = 0;
  uint64_t unsafe_ = 0;
  absl::Status error_;
  std::jthread thread_{[this](const std::stop_token& stop) { Work(stop); }};
};

}  // namespace airlane
