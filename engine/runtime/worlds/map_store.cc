#include "engine/runtime/worlds/map_store.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "engine/bake/map.h"
#include "engine/base/limits.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "engine/format/container.h"
#include "engine/format/file.h"
#include "engine/format/tile_files.h"

namespace airlane {
namespace {

// One thread, which leaves the others to the searches.
constexpr int kLoadThreads = 1;

absl::Status OverBudget(const std::string& name, size_t bytes, size_t left) {
  constexpr double kMiB = 1 << 20;
  return absl::ResourceExhaustedError(absl::StrFormat(
      "map \"%s\" needs %.2f MiB, and only %.2f MiB can be had; delete the "
      "worlds of another map, or raise --map-memory",
      name, static_cast<double>(bytes) / kMiB,
      static_cast<double>(left) / kMiB));
}

// A damaged file is not the caller's mistake.
absl::Status Damaged(const std::string& name, absl::string_view reason) {
  return absl::InternalError(absl::StrCat("cannot load map \"", name,
                                          "\": ", reason, "; upload it again"));
}

template <typename T>
absl::StatusOr<T> NamingBudget(absl::StatusOr<T> result) {
  if (!absl::IsResourceExhausted(result.status())) return result;
  return absl::ResourceExhaustedError(
      absl::StrCat(result.status().message(), "; see --map-memory"));
}

absl::StatusOr<MapInfo> EntryOf(const std::string& name, absl::string_view file,
                                size_t memory_limit_bytes) {
  AIRLANE_RETURN_IF_ERROR(CheckName("map name", name));
  AIRLANE_ASSIGN_OR_RETURN(MapInfo info,
                           OutlineAirmap(file, memory_limit_bytes));
  info.name = name;
  info.content_hash = ContentHash(file);
  return info;
}

}  // namespace

MapStore::MapStore(std::shared_ptr<MapArchive> archive, size_t budget_bytes,
                   Observer& observer)
    : archive_(std::move(archive)),
      budget_bytes_(budget_bytes),
      observer_(observer) {
  if (archive_ == nullptr) return;
  if (const absl::Status status = Scan(); !status.ok()) {
    observer_.Log(Severity::kError,
                  absl::StrCat("cannot list the maps: ", status.message()));
  }
}

absl::Status MapStore::Refresh() {
  return archive_ != nullptr && archive_->is_shared() ? Scan()
                                                      : absl::OkStatus();
}

absl::Status MapStore::Scan() {
  const std::lock_guard using_disk(disk_mutex_);
  AIRLANE_ASSIGN_OR_RETURN(const auto listed, archive_->ListMaps());
  if (listed == scanned_) return absl::OkStatus();
  for (const auto& [name, hash] : listed) {
    const auto known = scanned_.find(name);
    if (known != scanned_.end() && known->second == hash) continue;
    absl::Status status = Restore(name, hash);
    if (absl::IsUnavailable(status)) return status;
    if (status.ok()) continue;
    observer_.Log(Severity::kError,
                  absl::StrCat("skipped map ", name, ": ", status.message()));
    const std::lock_guard lock(mutex_);
    maps_.erase(name);
    if (CheckName("", name).ok()) {
      damaged_[name] = Damaged(name, status.message());
    }
  }
  scanned_ = listed;
  {
    const std::lock_guard lock(mutex_);
    const auto has_gone = [&](const auto& map) {
      return !listed.contains(map.first);
    };
    absl::erase_if(maps_, has_gone);
    absl::erase_if(damaged_, has_gone);
  }
  ReleaseReplacedMaps();
  return absl::OkStatus();
}

absl::Status MapStore::Restore(const std::string& name,
                               const std::string& hash) {
  AIRLANE_ASSIGN_OR_RETURN(const std::string file,
                           archive_->ReadMap(name, hash));
  AIRLANE_ASSIGN_OR_RETURN(MapInfo entry,
                           EntryOf(name, file, UsableMemoryBytes()));
  const std::lock_guard lock(mutex_);
  maps_[name] = {std::move(entry)};
  damaged_.erase(name);
  return absl::OkStatus();
}

absl::StatusOr<MapInfo> MapStore::Put(const std::string& name,
                                      absl::string_view file,
                                      Interrupt interrupt,
                                      std::shared_ptr<const Map> map) {
  const std::lock_guard uploading(upload_mutex_);
  AIRLANE_ASSIGN_OR_RETURN(const MapInfo entry,
                           NamingBudget(EntryOf(name, file, WorkingBytes())));
  if (IsPartMapName(name) && name != PartMapName(entry.content_hash)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the name \"", name, "\" is kept for the map with that hash"));
  }
  if (map == nullptr) map = UseCopy(entry.content_hash);
  // Only decoding the whole file shows that it is valid.
  if (map == nullptr) {
    AIRLANE_ASSIGN_OR_RETURN(
        map, NamingBudget(
                 DecodeAirmap(file, kLoadThreads, WorkingBytes(), interrupt)));
  }
  const std::lock_guard using_disk(disk_mutex_);
  if (std::shared_ptr<const Map> copy = UseCopy(entry.content_hash)) {
    map = std::move(copy);
  }
  if (map->MemoryBytes() > budget_bytes_) {
    return OverBudget(name, map->MemoryBytes(), budget_bytes_);
  }
  if (interrupt()) return absl::CancelledError("upload interrupted");

  Stored stored{entry};
  if (!Lookup(name).ok() && List().size() >= limits::kMaps) {
    return absl::ResourceExhaustedError(
        absl::StrCat("there are already ", limits::kMaps, " maps; delete one"));
  }
  if (archive_ == nullptr) {
    stored.file = std::make_shared<const std::string>(file);
  } else {
    AIRLANE_RETURN_IF_ERROR(archive_->SaveMap(name, entry.content_hash, file));
    scanned_[name] = entry.content_hash;
  }
  {
    const std::lock_guard lock(mutex_);
    std::swap(maps_[name], stored);
    damaged_.erase(name);
  }
  observer_.Log(Severity::kInfo, absl::StrCat("stored map ", name,
                                              " hash=", entry.content_hash));
  ReleaseReplacedMaps();
  Admit(entry, map).IgnoreError();  // With no room now, it loads when needed.
  if (IsPartMapName(name)) ReleaseReplacedMaps();
  return Find(name);
}

// A map takes a few times its final size while it is built. Half of what the
// machine has left is kept for a bake beside an upload, and for the worlds.
size_t MapStore::WorkingBytes() const {
  constexpr size_t kLeast = size_t{16} << 20;
  size_t left = UsableMemoryBytes();
  const std::lock_guard lock(mutex_);
  for (const auto& [hash, copy] : copies_) {
    if (!copy.map.expired()) left -= std::min(left, copy.bytes);
  }
  return std::max(kLeast, std::min(budget_bytes_, left / 8) * 4);
}

void MapStore::AddTiles(const std::filesystem::path& path,
                        std::span<const TileInfo> tiles) {
  const std::lock_guard lock(mutex_);
  for (const TileInfo& tile : tiles) {
    const std::string name = PartMapName(tile.content_hash);
    maps_[name] = {.entry = {name, tile.content_hash, tile.bounds},
                   .path = TileFileOf(path, tile.content_hash)};
  }
}

absl::Status MapStore::Delete(const std::string& name) {
  const std::lock_guard using_disk(disk_mutex_);
  if (!ListDamaged().contains(name)) {
    AIRLANE_RETURN_IF_ERROR(Lookup(name).status());
  }
  if (archive_ != nullptr) {
    AIRLANE_RETURN_IF_ERROR(archive_->DeleteMap(name));
    scanned_.erase(name);
  }
  {
    const std::lock_guard lock(mutex_);
    maps_.erase(name);
    damaged_.erase(name);
  }
  ReleaseReplacedMaps();
  observer_.Log(Severity::kInfo, absl::StrCat("deleted map ", name));
  return absl::OkStatus();
}

absl::StatusOr<MapInfo> MapStore::Find(const std::string& name) const {
  AIRLANE_ASSIGN_OR_RETURN(Stored stored, Lookup(name));
  return std::move(stored.entry);
}

std::vector<MapInfo> MapStore::List() const {
  const std::lock_guard lock(mutex_);
  std::vector<MapInfo> entries;
  for (const auto& [name, stored] : maps_) {
    entries.push_back(WithMemory(stored.entry));
  }
  return entries;
}

absl::btree_map<std::string, absl::Status> MapStore::ListDamaged() const {
  const std::lock_guard lock(mutex_);
  return damaged_;
}

absl::StatusOr<LoadedMap> MapStore::Load(const std::string& name) {
  while (true) {
    AIRLANE_ASSIGN_OR_RETURN(const MapInfo entry, Find(name));
    absl::StatusOr<LoadedMap> loaded = LoadVersion(name, entry.content_hash);
    if (loaded.ok()) return loaded;
    // It may have been replaced meanwhile.
    AIRLANE_ASSIGN_OR_RETURN(const MapInfo now, Find(name));
    if (now.content_hash == entry.content_hash) return loaded;
  }
}

absl::StatusOr<LoadedMap> MapStore::LoadVersion(const std::string& name,
                                                const std::string& hash,
                                                absl::string_view file,
                                                Interrupt interrupt) {
  LoadedMap loaded{Find(name).value_or(MapInfo()), UseCopy(hash)};
  if (loaded.map == nullptr || loaded.entry.content_hash != hash) {
    const std::lock_guard using_disk(disk_mutex_);
    const bool is_given = !file.empty();
    std::string kept;
    if (!is_given) {
      AIRLANE_ASSIGN_OR_RETURN(kept, FileOf(name, hash));
      file = kept;
    }
    const size_t memory = is_given ? WorkingBytes() : UsableMemoryBytes();
    const auto decode = [&]() -> absl::Status {
      AIRLANE_ASSIGN_OR_RETURN(loaded.entry, EntryOf(name, file, memory));
      // Another thread may have loaded it meanwhile.
      loaded.map = UseCopy(loaded.entry.content_hash);
      if (loaded.map != nullptr) return absl::OkStatus();
      AIRLANE_ASSIGN_OR_RETURN(
          loaded.map, DecodeAirmap(file, kLoadThreads, memory, interrupt));
      return Admit(loaded.entry, loaded.map);
    };
    const absl::Status status = decode();
    if (absl::IsInvalidArgument(status) && !is_given) {
      return Damaged(name, status.message());
    }
    AIRLANE_RETURN_IF_ERROR(status);
    ReleaseReplacedMaps();
  }
  loaded.entry.memory_bytes = loaded.map->MemoryBytes();
  return loaded;
}

absl::StatusOr<std::string> MapStore::FileOf(const std::string& name,
                                             const std::string& hash) const {
  absl::StatusOr<std::string> file = absl::NotFoundError("it has gone");
  if (archive_ != nullptr) {
    file = archive_->ReadMap(name, hash);
  } else if (const auto stored = Lookup(name); stored.ok()) {
    file = stored->file != nullptr ? *stored->file : ReadFile(stored->path);
    if (!file.ok()) return file;
  }
  if (absl::IsUnavailable(file.status())) return file;
  if (!file.ok()) return Damaged(name, file.status().message());
  if (ContentHash(*file) != hash) return Damaged(name, "its file has changed");
  return file;
}

absl::StatusOr<MapStore::Stored> MapStore::Lookup(
    const std::string& name) const {
  const std::lock_guard lock(mutex_);
  const auto found = maps_.find(name);
  if (found == maps_.end()) return NotFoundByName("map", name);
  return Stored{WithMemory(found->second.entry), found->second.file,
                found->second.path};
}

MapInfo MapStore::WithMemory(MapInfo entry) const {
  const auto copy = copies_.find(entry.content_hash);
  if (copy != copies_.end() && !copy->second.map.expired()) {
    entry.memory_bytes = copy->second.bytes;
  }
  return entry;
}

std::shared_ptr<const Map> MapStore::UseCopy(const std::string& hash) {
  const std::lock_guard lock(mutex_);
  const auto copy = copies_.find(hash);
  if (copy == copies_.end()) return nullptr;
  copy->second.last_use = ++uses_;
  return copy->second.map.lock();
}

absl::Status MapStore::Admit(const MapInfo& entry,
                             const std::shared_ptr<const Map>& map) {
  std::vector<Copy> unloaded;  // Freed after the lock.
  const std::lock_guard lock(mutex_);
  absl::erase_if(copies_,
                 [](const auto& copy) { return copy.second.map.expired(); });
  const size_t bytes = map->MemoryBytes();
  size_t loaded = 0;
  size_t in_use = 0;
  std::vector<std::pair<uint64_t, std::string>> idle;
  for (const auto& [hash, copy] : copies_) {
    if (hash == entry.content_hash) continue;
    loaded += copy.bytes;
    if (copy.kept.use_count() == 1) {
      idle.emplace_back(copy.last_use, hash);
    } else {
      in_use += copy.bytes;
    }
  }
  if (in_use + bytes > budget_bytes_) {
    return OverBudget(entry.name, bytes, budget_bytes_ - in_use);
  }

  std::sort(idle.begin(), idle.end());
  for (auto next = idle.begin(); loaded + bytes > budget_bytes_; ++next) {
    const std::string& hash = next->second;
    loaded -= unloaded.emplace_back(copies_.extract(hash).mapped()).bytes;
    observer_.Log(Severity::kInfo, absl::StrCat("unloaded map hash=", hash));
  }
  copies_[entry.content_hash] = {map, map, bytes, ++uses_};
  observer_.Log(Severity::kInfo, absl::StrCat("loaded map ", entry.name,
                                              " hash=", entry.content_hash,
                                              " memory_bytes=", bytes));
  return absl::OkStatus();
}

void MapStore::ReleaseReplacedMaps() {
  std::vector<std::shared_ptr<const Map>> released;  // Freed after the lock.
  const std::lock_guard lock(mutex_);
  for (auto& copy : copies_) {
    const bool named =
        std::any_of(maps_.begin(), maps_.end(), [&](const auto& map) {
          return map.second.entry.content_hash == copy.first &&
                 !IsPartMapName(map.first);
        });
    if (!named) released.push_back(std::move(copy.second.kept));
  }
}

}  // namespace airlane
