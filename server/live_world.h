#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "engine/world/revision.h"
#include "engine/world/world.h"
#include "server/executor.h"
#include "server/map_store.h"
#include "server/metrics.h"
#include "server/traffic.h"

namespace airlane {

struct WorldSettings {
  std::string id;
  bool ephemeral = false;
  std::chrono::nanoseconds lease{0};  // Zero is for ever.
};

// A world on a server: it has a name and a clock, and tells of its changes.
// Thread-safe. Make it with std::make_shared, and then call Start().
class LiveWorld : public std::enable_shared_from_this<LiveWorld> {
 public:
  using Callback = std::function<void()>;

  // Starts as a clone of `origin`. The last two must last until Close().
  LiveWorld(WorldSettings settings, MapEntry map, const Snapshot& origin,
            Executor& executor, Metrics& metrics);

  // Starts its clocks. `lapsed` is called if the lease runs out.
  void Start(Callback lapsed);

  // Stops them, and fails whatever waits for a revision.
  void Close();
  bool closed() const { return closed_; }

  const WorldSettings& settings() const { return settings_; }
  const MapEntry& map() const { return map_; }
  uint64_t epoch() const { return epoch_; }
  SnapshotPtr snapshot() const { return world_.snapshot(); }

  WorldTraffic& traffic() { return traffic_; }

  void RenewLease() { last_use_ = Instant::clock::now(); }

  // As in World.
  absl::StatusOr<EditResult> Apply(std::span<const Edit> edits, uint64_t key,
                                   Interrupt interrupt);
  absl::StatusOr<EditResult> Apply(const Edit& edit, Interrupt interrupt);

  // For as long as it lives, `watcher` is called after each update and after
  // Close(), on the thread that made them. It must be brief.
  void Watch(std::weak_ptr<const Callback> watcher);

  // Calls `done` once, perhaps before it returns: when the world has reached
  // `least`, or with the reason why it will not within limits::kRevisionWait.
  void WhenReached(const Revision& least,
                   std::function<void(absl::Status)> done);

  // NOT_FOUND, for those who were using the world when it closed.
  absl::Status Deleted() const;

 private:
  struct Waiter {
    uint64_t revision;
    Instant deadline;
    std::function<void(absl::Status)> done;
  };

  void Changed();
  void CheckLease();
  void Expire();

  // Calls the waiters whose revision has come, or whose time or world has gone.
  void SettleWaiters();

  // Calls `method` at that time, if the world is still there. Needs mutex_.
  Executor::Alarm CallAt(Instant time, void (LiveWorld::*method)());

  const WorldSettings settings_;
  const MapEntry map_;
  const uint64_t epoch_;
  Executor& executor_;
  Metrics& metrics_;
  World world_;
  WorldTraffic traffic_;
  Callback lapsed_;
  std::atomic<Instant> last_use_ = Instant::clock::now();
  std::atomic<bool> closed_ = false;

  std::mutex mutex_;  // Guards the rest.
  std::vector<std::weak_ptr<const Callback>> watchers_;
  std::vector<Waiter> waiters_;
  Executor::Alarm lease_alarm_{kNever, 0};
  Executor::Alarm expiry_alarm_{kNever, 0};
};

using LiveWorldPtr = std::shared_ptr<LiveWorld>;

}  // namespace airlane
