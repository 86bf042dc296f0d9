#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "engine/runtime/observer.h"
#include "engine/runtime/scheduling/executor.h"
#include "engine/runtime/worlds/map_store.h"
#include "engine/runtime/worlds/tile_streamer.h"
#include "engine/runtime/worlds/traffic.h"
#include "engine/runtime/worlds/world_log.h"
#include "engine/world/revision.h"
#include "engine/world/world.h"

namespace airlane {

struct WorldIdentity {
  uint64_t epoch = NewEpoch();
  WorldStore* store = nullptr;  // Null if the runtime stores nothing.
};

// A World in a runtime. It also has a name and a lease, expires its obstacles,
// may be stored, and tells streams when it changes.
// Thread-safe. Make it with std::make_shared, and then call Start().
class LiveWorld : public std::enable_shared_from_this<LiveWorld> {
 public:
  using Callback = std::function<void()>;

  // The world starts as a clone of `origin`. The maps, the executor, the
  // observer and the store must last until Close().
  LiveWorld(WorldSettings settings, MapInfo map, const Snapshot& origin,
            MapStore& maps, Executor& executor, Observer& observer,
            const WorldIdentity& identity = {});

  // Loads a world that is already in the store. Call it before Start().
  absl::Status Restore() { return log_->Restore(world_); }

  // Puts the world in the store. From then on, an update counts only once the
  // store has accepted it. Fails as WorldStore::Create() does, but also stores
  // the map if the store lacks it.
  absl::Status Store(absl::string_view map_file = {});

  // Starts the timers of the lease and of times to live. `lapsed` is called if
  // the lease runs out, and again until the world is closed. `gone` is called
  // if the store no longer has the world.
  void Start(
      Callback lapsed, Callback gone = [] {});

  // Stops the timers, and fails every call that waits for a revision.
  void Close();

  // Call it before Close() to have the world's users get DATA_LOSS, not
  // NOT_FOUND.
  void MarkLost() { has_lost_updates_ = true; }
  bool closed() const { return closed_; }

  const WorldSettings& settings() const { return settings_; }
  const MapInfo& map() const { return map_; }
  uint64_t epoch() const { return epoch_; }
  SnapshotPtr snapshot() const { return world_.snapshot(); }

  WorldHead Head() const;
  WorldInfo Info() const { return Head().ToInfo(map_); }
  Instant GameTime() const { return executor_.GameTime(); }
  bool is_stored() const { return log_ != nullptr && log_->is_stored(); }
  bool is_shared() const { return log_ != nullptr && log_->is_shared(); }

  // The full revision, with epoch and term, for a number that the world has
  // reached.
  Revision RevisionAt(uint64_t number) const;

  // Whether the world is at that revision or beyond. An epoch or a term of 0
  // matches any.
  bool HasReached(const Revision& revision) const;

  // These apply the updates that other replicas have stored. The second returns
  // at once, and does so in the background.
  absl::Status CatchUp();
  void CatchUpSoon();

  WorldTraffic& traffic() { return traffic_; }

  void RenewLease() { last_use_ = Instant::clock::now(); }
  Instant last_use() const { return last_use_; }
  bool IsWatched();

  // If the world streams its tiles, this loads those near the agents, in the
  // background.
  void KeepTilesNear(const void* stream, std::span<const AgentPose> poses);

  // As World::Apply(), but it first loads the maps of any parts. It also fails
  // with UNAVAILABLE if the store cannot take the batch.
  absl::StatusOr<EditResult> Apply(const EditBatch& batch, Interrupt interrupt);

  bool Remembers(uint64_t key) { return world_.Remembers(key); }

  // For as long as it lives, `watcher` is called after each update and after
  // Close(), on the thread that made them. It must be brief.
  void Watch(std::weak_ptr<const Callback> watcher);

  // Calls `done` once, perhaps before it returns: when the world has reached
  // `least`, or with the reason why it will not within limits::kRevisionWait.
  void WhenReached(const Revision& least,
                   std::function<void(absl::Status)> done);

  // NOT_FOUND or DATA_LOSS, for those who were using the world when it closed.
  absl::Status WhyClosed() const;

  // DATA_LOSS, for those who have seen a revision that it will never reach.
  absl::Status LostUpdates() const;

 private:
  struct Waiter {
    Revision least;
    Instant deadline;
    std::function<void(absl::Status)> done;
  };

  // Calls `update` again whenever another replica has stored an update first,
  // after catching up with that.
  absl::StatusOr<EditResult> UpdateWithRetries(
      absl::FunctionRef<absl::StatusOr<EditResult>()> update);

  void Changed();
  void Compact() { log_->Compact(world_); }
  void Follow();
  void CheckLease();
  void Expire();
  void StreamTile();

  // Calls the waiters whose revision has come, or whose time or world has gone.
  void SettleWaiters();

  // Calls `method` at that time, if the world is still there. Needs mutex_.
  Executor::Alarm CallAt(Instant time, void (LiveWorld::*method)(),
                         Executor::Clock clock = Executor::Clock::kReal);

  const WorldSettings settings_;
  const MapInfo map_;
  const uint64_t epoch_;
  MapStore& maps_;
  Executor& executor_;
  Observer& observer_;
  const std::unique_ptr<WorldLog> log_;
  World world_;
  WorldTraffic traffic_;
  TileStreamer streamer_;
  std::atomic<bool> is_streaming_ =
      false;  // A call of StreamTile() is under way.
  Callback lapsed_;
  Callback gone_;
  std::atomic<int> notices_ =
      0;  // Calls of CatchUpSoon() that Follow() has yet to act on.
  std::atomic<Instant> last_use_ = Instant::clock::now();
  std::atomic<bool> closed_ = false;
  std::atomic<bool> has_lost_updates_ = false;
  std::mutex update_mutex_;  // Held to update, store or catch up. Locked before
                             // mutex_.

  std::mutex mutex_;  // Guards the rest.
  std::vector<std::weak_ptr<const Callback>> watchers_;
  std::vector<Waiter> waiters_;
  Executor::Alarm lease_alarm_{kNever, 0};
  Executor::Alarm expiry_alarm_{kNever, 0};
  Instant expiry_pause_;  // After a store failure, nothing expires until then.
};

using LiveWorldPtr = std::shared_ptr<LiveWorld>;

}  // namespace airlane
