#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/status/statusor.h"
#include "engine/base/interrupt.h"
#include "engine/world/world.h"
#include "server/data_directory.h"

namespace airlane {

struct NamedMap {
  std::string name;
  std::string content_hash;
  std::shared_ptr<const Map> map;
};

struct NamedWorld {
  NamedWorld(std::string name, NamedMap of, uint64_t new_epoch,
             bool never_stored)
      : id(std::move(name)),
        map(std::move(of)),
        epoch(new_epoch),
        ephemeral(never_stored),
        world(map.map) {}

  const std::string id;
  const NamedMap map;
  const uint64_t epoch;
  const bool ephemeral;
  World world;
};

// A server's maps and worlds, by name. Thread-safe. Looking one up never waits
// for a disk or for a map to load, and what it returns stays usable after a
// deletion.
class Registry {
 public:
  // With no directory, maps last as long as the process. A stored map that does
  // not load is logged, and its file is left alone.
  Registry(std::unique_ptr<DataDirectory> directory, size_t max_worlds);

  absl::StatusOr<NamedMap> PutMap(const std::string& name,
                                  absl::string_view file, Interrupt interrupt);
  absl::StatusOr<NamedMap> FindMap(const std::string& name) const;
  std::vector<NamedMap> ListMaps() const;
  absl::Status DeleteMap(const std::string& name);

  absl::StatusOr<std::shared_ptr<NamedWorld>> CreateWorld(
      const std::string& id, const std::string& map_name, bool ephemeral);
  absl::StatusOr<std::shared_ptr<NamedWorld>> FindWorld(
      const std::string& id) const;
  std::vector<std::shared_ptr<NamedWorld>> ListWorlds() const;
  absl::StatusOr<std::shared_ptr<NamedWorld>> DeleteWorld(
      const std::string& id);

 private:
  // Shares the memory of an equal map that is already loaded.
  absl::StatusOr<NamedMap> Load(const std::string& name,
                                absl::string_view file) const;
  absl::Status Restore(const std::string& name);
  void Publish(NamedMap map);

  const std::unique_ptr<DataDirectory> directory_;
  const size_t max_worlds_;

  // Orders changes to maps, so that the directory and `maps_` agree.
  std::mutex map_change_mutex_;

  mutable std::mutex mutex_;  // Guards both tables. Taken after the one above.
  absl::btree_map<std::string, NamedMap> maps_;
  absl::btree_map<std::string, std::shared_ptr<NamedWorld>> worlds_;
};

}  // namespace airlane
