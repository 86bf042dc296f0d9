#include "client/load/load_run.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <thread>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "client/load/drifting_obstacles.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

using Clock = std::chrono::steady_clock;

// Limits the memory of a fixed-rate test when the server stalls. A call that
// this limit delays still counts its latency from when it was due.
constexpr uint64_t kMostCallsInFlight = 10'000;

// How often a game would send its moves.
constexpr double kTicksPerSecond = 30;

class LoadTest {
 public:
  LoadTest(Client& client, std::span<const PathRequest> requests,
           const LoadOptions& options, LoadProgress progress,
           Interrupt interrupt)
      : client_(client),
        requests_(requests),
        options_(options),
        duration_(options.duration_seconds),
        progress_(progress),
        interrupt_(interrupt) {}

  LoadReport Run(DriftingObstacles& obstacles) && {
    std::jthread mover;
    if (options_.moves > 0) {
      mover = std::jthread([&] { MoveObstacles(obstacles); });
    }
    SendPaths();
    stopped_ = true;
    if (mover.joinable()) mover.join();

    const auto all_answered = [this] { return calls_in_flight_ == 0; };
    const absl::MutexLock lock(&mutex_, absl::Condition(&all_answered));
    report_.seconds = Elapsed().count();
    return std::move(report_);
  }

 private:
  Seconds Elapsed() const { return Clock::now() - began_; }

  // Reports progress, and returns whether to go on.
  bool Poll() {
    const absl::MutexLock lock(&mutex_);
    progress_(std::min(1.0, Elapsed() / duration_), report_);
    return !interrupt_();
  }

  template <typename GoOn>
  bool SleepUntil(Seconds due, GoOn go_on) const {
    while (go_on()) {
      const Seconds left = due - Elapsed();
      if (left <= Seconds(0)) return true;
      std::this_thread::sleep_for(std::min(left, kPollInterval));
    }
    return false;
  }

  void SendPaths() {
    const auto poll = [this] { return Poll(); };
    if (!options_.rate) {
      while (AwaitRoom(static_cast<uint64_t>(options_.concurrency)) &&
             Elapsed() < duration_) {
        Send(Elapsed());
      }
      return;
    }
    for (uint64_t call = 0;; ++call) {
      const Seconds due(static_cast<double>(call * options_.batch) /
                        *options_.rate);
      if (!SleepUntil(std::min(due, duration_), poll) || due >= duration_) {
        return;
      }
      // A client that cannot keep the schedule gives up after twice the time.
      if (!AwaitRoom(kMostCallsInFlight) ||
          Elapsed() > 2 * duration_ + Seconds(1)) {
        return;
      }
      Send(due);
    }
  }

  bool AwaitRoom(uint64_t most_calls) {
    const auto has_room = [&] { return calls_in_flight_ < most_calls; };
    while (Poll()) {
      const bool room = mutex_.LockWhenWithTimeout(
          absl::Condition(&has_room), absl::Seconds(kPollInterval.count()));
      mutex_.Unlock();
      if (room) return true;
    }
    return false;
  }

  void Send(Seconds due) {
    batch_.clear();
    while (batch_.size() < options_.batch) {
      batch_.push_back(requests_[next_request_++ % requests_.size()]);
    }
    {
      const absl::MutexLock lock(&mutex_);
      ++calls_in_flight_;
      report_.sent += options_.batch;
    }
    client_.FindPathsAsync(
        options_.world, batch_,
        [this, due](const Client::PathsReply& reply) { Record(reply, due); });
  }

  void Record(const Client::PathsReply& reply, Seconds due) {
    const Seconds now = Elapsed();
    const absl::MutexLock lock(&mutex_);
    --calls_in_flight_;
    if (!reply.ok()) {
      report_.RecordFailure(now, now - due, reply.status(), options_.batch);
      return;
    }
    for (const Path& path : reply->value) {
      report_.RecordPath(now, now - due, path);
    }
  }

  void MoveObstacles(DriftingObstacles& obstacles) {
    const auto total =
        static_cast<size_t>(std::ceil(options_.moves * duration_.count()));
    const auto each_tick =
        static_cast<size_t>(std::ceil(options_.moves / kTicksPerSecond));
    for (size_t made = 0; made < total; made += each_tick) {
      const Seconds due(static_cast<double>(made) / options_.moves);
      if (!SleepUntil(due, [this] { return !stopped_; })) return;
      const size_t count = std::min(each_tick, total - made);
      const bool moved = obstacles.Move(count).ok();
      const absl::MutexLock lock(&mutex_);
      (moved ? report_.moves : report_.failed_moves) += count;
    }
  }

  Client& client_;
  const std::span<const PathRequest> requests_;
  const LoadOptions& options_;
  const Seconds duration_;
  const LoadProgress progress_;
  const Interrupt interrupt_;
  const Clock::time_point began_ = Clock::now();

  std::vector<PathRequest> batch_;
  size_t next_request_ = 0;
  std::atomic<bool> stopped_ = false;

  absl::Mutex mutex_;
  uint64_t calls_in_flight_ ABSL_GUARDED_BY(mutex_) = 0;
  LoadReport report_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

absl::StatusOr<LoadReport> RunLoadTest(Client& client,
                                       std::span<const PathRequest> requests,
                                       const LoadOptions& options,
                                       LoadProgress progress,
                                       Interrupt interrupt) {
  if (requests.empty()) {
    return absl::InvalidArgumentError("a load test needs queries");
  }
  AIRLANE_ASSIGN_OR_RETURN(const WorldInfo world,
                           client.GetWorld(options.world));
  // One first request catches mistakes such as a wrong radius, and warms up the
  // connection.
  AIRLANE_RETURN_IF_ERROR(client.FindPath(world.id, requests.front()).status());

  DriftingObstacles obstacles(client, world);
  if (absl::Status added =
          options.moves > 0 ? obstacles.Add(requests) : absl::OkStatus();
      !added.ok()) {
    obstacles.Remove().IgnoreError();
    return added;
  }
  LoadReport report =
      LoadTest(client, requests, options, progress, interrupt).Run(obstacles);
  report.cleanup = obstacles.Remove();
  return report;
}

}  // namespace airlane
