#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/status/statusor.h"
#include "engine/bake/map_info.h"
#include "engine/base/interrupt.h"
#include "engine/format/airmap.h"
#include "engine/runtime/observer.h"
#include "engine/runtime/worlds/map_archive.h"

namespace airlane {

// While it exists, its map stays in memory.
struct LoadedMap {
  MapInfo entry;
  std::shared_ptr<const Map> map;
};

// A runtime's maps, by name. Thread-safe.
//
// A map is loaded when it is first needed, and equal files share one copy. Maps
// that nothing else holds are unloaded, the least recently used first, to keep
// the loaded ones within a budget. A tile's map is unloaded at once. Only
// changes and loads wait for the disk.
class MapStore {
 public:
  // With no archive, the files are kept in memory. A stored file that is
  // damaged is logged, and left alone.
  MapStore(std::shared_ptr<MapArchive> archive, size_t budget_bytes,
           Observer& observer = Observer::None());

  // Reads the changes that other replicas have made to a shared archive.
  absl::Status Refresh();

  // Adds or replaces a map. Worlds that use an earlier map of that name keep
  // it. `map`, if it is given, must be what `file` decodes to.
  absl::StatusOr<MapInfo> Put(const std::string& name, absl::string_view file,
                              Interrupt interrupt,
                              std::shared_ptr<const Map> map = nullptr);

  // Adds the tiles of the level whose file is at `path`. Each is read from
  // there when a world loads it. Only with no archive.
  void AddTiles(const std::filesystem::path& path,
                std::span<const TileInfo> tiles);

  absl::Status Delete(const std::string& name);

  absl::StatusOr<MapInfo> Find(const std::string& name) const;
  std::vector<MapInfo> List() const;

  // The maps whose files are damaged, which Find() and List() leave out. They
  // can be replaced or deleted.
  absl::btree_map<std::string, absl::Status> ListDamaged() const;

  // Fails with RESOURCE_EXHAUSTED if the maps in use leave it no room.
  absl::StatusOr<LoadedMap> Load(const std::string& name);

  // Loads one version of a map, even if another has since replaced it. The map
  // comes from `file`, if that is given, and else from the archive.
  absl::StatusOr<LoadedMap> LoadVersion(const std::string& name,
                                        const std::string& hash,
                                        absl::string_view file = {},
                                        Interrupt interrupt = NeverInterrupt);

  // The file of that version, if it is still kept.
  absl::StatusOr<std::string> FileOf(const std::string& name,
                                     const std::string& hash) const;

  size_t budget_bytes() const { return budget_bytes_; }

  // The most memory that decoding or baking one map may take.
  size_t WorkingBytes() const;

 private:
  struct Stored {
    MapInfo entry;
    std::shared_ptr<const std::string> file{};  // If there is no archive.
    std::filesystem::path path{};               // In place of `file`.
  };

  // A map in memory. A map that was replaced or deleted lasts only while a
  // world uses it.
  struct Copy {
    std::weak_ptr<const Map> map;
    std::shared_ptr<const Map> kept;
    size_t bytes = 0;
    uint64_t last_use = 0;
  };

  absl::Status Scan();
  absl::Status Restore(const std::string& name, const std::string& hash);

  // Each of these takes mutex_.
  absl::StatusOr<Stored> Lookup(const std::string& name) const;
  std::shared_ptr<const Map> UseCopy(const std::string& hash);
  absl::Status Admit(const MapInfo& entry,
                     const std::shared_ptr<const Map>& map);
  void ReleaseReplacedMaps();

  MapInfo WithMemory(MapInfo entry) const;  // Needs mutex_.

  const std::shared_ptr<MapArchive> archive_;
  const size_t budget_bytes_;
  Observer& observer_;

  // Lets one upload at a time take its working memory, without holding up
  // loads.
  std::mutex upload_mutex_;

  // Orders changes and loads, so that the archive and `maps_` agree.
  std::mutex disk_mutex_;
  absl::btree_map<std::string, std::string> scanned_;  // Hashes, by name.

  mutable std::mutex mutex_;  // Guards the rest. Taken last.
  absl::btree_map<std::string, Stored> maps_;
  absl::btree_map<std::string, Copy> copies_;  // By content hash.
  absl::btree_map<std::string, absl::Status> damaged_;
  uint64_t uses_ = 0;
};

}  // namespace airlane
