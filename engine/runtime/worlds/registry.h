#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/btree_set.h"
#include "absl/status/statusor.h"
#include "engine/runtime/observer.h"
#include "engine/runtime/scheduling/executor.h"
#include "engine/runtime/worlds/live_world.h"
#include "engine/runtime/worlds/map_store.h"

namespace airlane {

// A runtime's worlds, by id: those in memory, and those that it can fetch from
// its store. Thread-safe. A world that it returns stays usable after the world
// is deleted.
class Registry {
 public:
  using Found = absl::StatusOr<LiveWorldPtr>;

  // The maps, the observer and the store must outlive it. If the store is not
  // shared with other replicas, this loads every world.
  Registry(MapStore& maps, Observer& observer, const RuntimeOptions& options,
           WorldStore* store = nullptr);
  ~Registry();

  MapStore& maps() const { return maps_; }

  // Runs updates and upkeep.
  Executor& executor() { return executor_; }

  // Fails with FAILED_PRECONDITION if a world uses the map, as its own or for a
  // part.
  absl::Status CheckMapUnused(const std::string& name);

  // If the world exists with that very epoch, the call is a retry, and returns
  // that world.
  Found CreateWorld(const WorldSettings& settings, const std::string& map_name,
                    uint64_t epoch = NewEpoch());
  Found CloneWorld(const WorldSettings& settings, const std::string& source_id,
                   uint64_t epoch = NewEpoch());

  // If `map_file` is given, the world uses that map, but the map is not stored
  // under any name.
  Found ImportWorld(const WorldHead& head, std::vector<Edit> edits,
                    absl::string_view map_file);

  // These know only what is in memory, and never wait.
  Found FindWorld(const std::string& id) const;
  std::vector<LiveWorldPtr> ListWorlds() const;

  // The world as the store has it now. While the store is unreachable, it
  // returns the copy in memory, if that has reached `seen`. It renews no lease.
  Found FetchWorld(const std::string& id, const Revision& seen = {});

  // The same, and it renews the lease.
  Found UseWorld(const std::string& id, const Revision& seen = {});

  // As FetchWorld(), for a world that will only be read. A world that was not
  // in memory does not stay there.
  Found PeekAtWorld(const std::string& id, const Revision& seen);

  // As FetchWorld(), but it does not ask the store if the copy in memory has
  // reached both revisions. It never waits: `done` is called now, or later on
  // another thread.
  void WithWorld(const std::string& id, const Revision& seen,
                 const Revision& least, std::function<void(Found)> done);

  // The worlds in memory and in the store, in order of id.
  absl::StatusOr<std::vector<WorldHead>> ListAllWorlds() const;

  // For a world that may not be in memory. Of a replaced map that is not
  // loaded, only the name and the hash are known.
  WorldInfo InfoOf(const WorldHead& head) const;

  absl::StatusOr<Revision> DeleteWorld(const std::string& id);

  // Moves an ephemeral world to the shared store, for another replica that has
  // been asked for it. It returns at once.
  void HandOver(const std::string& id);

  // Tells the shared store again that this replica has that ephemeral world. If
  // another world has taken the id meanwhile, this world is closed.
  void Reclaim(LiveWorld& world);

  // Closes the world and drops it from memory. The store keeps it.
  void Unload(LiveWorld& world);

  // Stored worlds that could not be loaded when that was last tried.
  size_t unloadable_worlds() const;

 private:
  Found Add(const WorldSettings& settings, const MapInfo& map,
            const Snapshot& origin, uint64_t epoch,
            absl::string_view map_file = {});
  Found Make(const WorldSettings& settings, const MapInfo& map,
             const Snapshot& origin, uint64_t epoch,
             absl::string_view map_file);
  Found Read(const WorldHead& head);

  // Returns the world, or DATA_LOSS if the caller has seen a revision that the
  // store has lost. The world must have caught up with the store.
  Found UnlessLost(const LiveWorldPtr& world, const Revision& seen) const;
  Found Load(const WorldHead& head);
  absl::Status CheckRoom() const;  // Needs mutex_.
  Found Admit(const LiveWorldPtr& world);
  absl::Status Remove(const std::string& id, uint64_t epoch);

  SharedWorldStore* shared_store() const {
    return store_ == nullptr ? nullptr : store_->shared();
  }

  // Orders the creations, loads and deletions of one id. Taken before mutex_.
  std::mutex& MutexFor(const std::string& id);

  MapStore& maps_;
  Observer& observer_;
  const size_t max_worlds_;
  WorldStore* const store_;

  std::array<std::mutex, 64> id_mutexes_;
  std::atomic<int> lookups_ = 0;

  mutable std::mutex mutex_;
  absl::btree_map<std::string, LiveWorldPtr> worlds_;
  absl::btree_set<std::string> unloadable_;
  Executor executor_;  // Last, so that its tasks end first.
};

}  // namespace airlane
