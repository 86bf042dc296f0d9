// A server's maps as its clients see them: those in the store, together with
// the names that are still baking, have failed to bake, or are damaged.
#pragma once

#include <string>
#include <vector>

#include "engine/runtime/worlds/registry.h"
#include "server/worlds/bake_queue.h"

namespace airlane {

// Thread-safe.
class MapCatalog {
 public:
  // The registry must outlive it.
  explicit MapCatalog(Registry& registry) : registry_(registry) {}

  BakeQueue& bakes() { return bakes_; }

  absl::StatusOr<MapInfo> Find(const std::string& name) const;
  std::vector<MapInfo> List() const;

  // The same as Find(), but it fails if the name has no usable map.
  absl::StatusOr<MapInfo> FindReady(const std::string& name) const;

  // Refuses while a world uses the map, or while it is baking.
  absl::Status Delete(const std::string& name);

 private:
  absl::btree_map<std::string, BakeStatus> UnreadyMaps() const;

  Registry& registry_;
  MapStore& maps_ = registry_.maps();
  BakeQueue bakes_{maps_};
};

}  // namespace airlane
