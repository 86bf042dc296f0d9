#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/status/statusor.h"
#include "server/bakery.h"
#include "server/executor.h"
#include "server/live_world.h"
#include "server/map_store.h"
#include "server/metrics.h"

namespace airlane {

// A server's worlds, by id. Thread-safe. Looking one up never waits for a disk
// or for a map to load, and what it returns stays usable after a deletion.
class Registry {
 public:
  // Both must outlive it.
  Registry(MapStore& maps, Metrics& metrics, size_t max_worlds)
      : maps_(maps),
        bakery_(maps),
        metrics_(metrics),
        max_worlds_(max_worlds) {}
  ~Registry();

  MapStore& maps() const { return maps_; }
  Bakery& bakery() { return bakery_; }
  const Bakery& bakery() const { return bakery_; }

  // These count the names that are baking or have failed, and say so.
  absl::StatusOr<MapEntry> FindMap(const std::string& name) const;
  std::vector<MapEntry> ListMaps() const;

  // Fails with FAILED_PRECONDITION if there is only a bake under that name.
  absl::Status CheckMapExists(const std::string& name) const;

  // Refuses while a world uses the map, or while it is baking.
  absl::Status DeleteMap(const std::string& name);

  absl::StatusOr<LiveWorldPtr> CreateWorld(const WorldSettings& settings,
                                           const std::string& map_name);
  absl::StatusOr<LiveWorldPtr> CloneWorld(const WorldSettings& settings,
                                          const std::string& source_id);

  // The second also renews the world's lease.
  absl::StatusOr<LiveWorldPtr> FindWorld(const std::string& id) const;
  absl::StatusOr<LiveWorldPtr> UseWorld(const std::string& id) const;

  std::vector<LiveWorldPtr> ListWorlds() const;
  absl::StatusOr<LiveWorldPtr> DeleteWorld(const std::string& id);

 private:
  absl::StatusOr<LiveWorldPtr> Add(const WorldSettings& settings,
                                   const MapEntry& map, const Snapshot& origin);

  // Returns whether it was still there.
  bool Remove(LiveWorld& world);

  MapStore& maps_;
  Bakery bakery_;
  Metrics& metrics_;
  const size_t max_worlds_;

  mutable std::mutex mutex_;
  absl::btree_map<std::string, LiveWorldPtr> worlds_;
  Executor upkeep_;  // Last, so that its tasks end first.
};

}  // namespace airlane
