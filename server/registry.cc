#include "server/registry.h"

#include <random>
#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "engine/format/airmap.h"
#include "engine/format/container.h"
#include "engine/format/file.h"
#include "server/log.h"

namespace airlane {
namespace {

// Never zero, and exact as a JSON number.
uint64_t NewEpoch() {
  std::random_device entropy;
  return std::uniform_int_distribution<uint64_t>(
      1, (uint64_t{1} << 53) - 1)(entropy);
}

template <typename Table>
absl::StatusOr<typename Table::mapped_type> Find(const Table& table,
                                                 absl::string_view kind,
                                                 const std::string& name) {
  if (const auto found = table.find(name); found != table.end()) {
    return found->second;
  }
  AIRLANE_RETURN_IF_ERROR(CheckName(kind, name));
  return absl::NotFoundError(
      absl::StrCat("no ", kind, " is named \"", name, "\""));
}

template <typename Table>
std::vector<typename Table::mapped_type> Values(const Table& table) {
  std::vector<typename Table::mapped_type> values;
  values.reserve(table.size());
  for (const auto& [name, value] : table) values.push_back(value);
  return values;
}

}  // namespace

Registry::Registry(std::unique_ptr<DataDirectory> directory, size_t max_worlds)
    : directory_(std::move(directory)), max_worlds_(max_worlds) {
  if (directory_ == nullptr) return;
  for (const std::string& name : directory_->initial_maps()) {
    if (const absl::Status status = Restore(name); !status.ok()) {
      LogError(absl::StrCat("skipped ", directory_->MapPath(name).string(),
                            ": ", status.message()));
    }
  }
}

absl::Status Registry::Restore(const std::string& name) {
  AIRLANE_RETURN_IF_ERROR(CheckName("map name", name));
  AIRLANE_ASSIGN_OR_RETURN(const std::string file,
                           ReadFile(directory_->MapPath(name)));
  AIRLANE_ASSIGN_OR_RETURN(NamedMap map, Load(name, file));
  Publish(std::move(map));
  return absl::OkStatus();
}

absl::StatusOr<NamedMap> Registry::Load(const std::string& name,
                                        absl::string_view file) const {
  NamedMap loaded{name, ContentHash(file), nullptr};
  const auto share = [&](const NamedMap& other) {
    if (other.content_hash == loaded.content_hash) loaded.map = other.map;
  };
  for (const NamedMap& map : ListMaps()) share(map);
  for (const auto& world : ListWorlds()) share(world->map);
  if (loaded.map == nullptr) {
    // One thread, which leaves the others to the searches.
    AIRLANE_ASSIGN_OR_RETURN(loaded.map, DecodeAirmap(file, 1));
  }
  return loaded;
}

void Registry::Publish(NamedMap map) {
  LogInfo(absl::StrCat("loaded map ", map.name, " hash=", map.content_hash,
                       " memory_bytes=", map.map->MemoryBytes()));
  // The swap leaves any old map to be freed after the lock is released.
  const std::lock_guard lock(mutex_);
  std::swap(maps_[map.name], map);
}

absl::StatusOr<NamedMap> Registry::PutMap(const std::string& name,
                                          absl::string_view file,
                                          Interrupt interrupt) {
  AIRLANE_RETURN_IF_ERROR(CheckName("map name", name));
  const std::lock_guard changing(map_change_mutex_);
  AIRLANE_ASSIGN_OR_RETURN(NamedMap map, Load(name, file));
  if (interrupt()) return absl::CancelledError("upload interrupted");
  if (directory_ != nullptr) {
    AIRLANE_RETURN_IF_ERROR(directory_->SaveMap(name, file));
  }
  Publish(map);
  return map;
}

absl::StatusOr<NamedMap> Registry::FindMap(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  return Find(maps_, "map", name);
}

std::vector<NamedMap> Registry::ListMaps() const {
  const std::lock_guard lock(mutex_);
  return Values(maps_);
}

absl::Status Registry::DeleteMap(const std::string& name) {
  const std::lock_guard changing(map_change_mutex_);
  AIRLANE_ASSIGN_OR_RETURN(NamedMap map, FindMap(name));
  {
    const std::lock_guard lock(mutex_);
    for (const auto& [id, world] : worlds_) {
      if (world->map.name != name) continue;
      return absl::FailedPreconditionError(
          absl::StrCat("map \"", name, "\" is in use by world \"", id,
                       "\"; delete its worlds first"));
    }
    maps_.erase(name);
  }
  absl::Status status =
      directory_ == nullptr ? absl::OkStatus() : directory_->DeleteMap(name);
  if (status.ok()) {
    LogInfo(absl::StrCat("deleted map ", name));
  } else {
    Publish(std::move(map));
  }
  return status;
}

absl::StatusOr<std::shared_ptr<NamedWorld>> Registry::CreateWorld(
    const std::string& id, const std::string& map_name, bool ephemeral) {
  AIRLANE_RETURN_IF_ERROR(CheckName("world id", id));
  const uint64_t epoch = NewEpoch();
  std::shared_ptr<NamedWorld> world;
  {
    const std::lock_guard lock(mutex_);
    if (worlds_.contains(id)) {
      return absl::AlreadyExistsError(
          absl::StrCat("world \"", id, "\" already exists"));
    }
    AIRLANE_ASSIGN_OR_RETURN(const NamedMap map, Find(maps_, "map", map_name));
    if (worlds_.size() >= max_worlds_) {
      return absl::ResourceExhaustedError(
          absl::StrCat("the server already has ", max_worlds_,
                       " worlds; delete one, or raise --max-worlds"));
    }
    world = std::make_shared<NamedWorld>(id, map, epoch, ephemeral);
    worlds_[id] = world;
  }
  LogInfo(
      absl::StrCat("created world ", id, " map=", map_name, " epoch=", epoch));
  return world;
}

absl::StatusOr<std::shared_ptr<NamedWorld>> Registry::FindWorld(
    const std::string& id) const {
  const std::lock_guard lock(mutex_);
  return Find(worlds_, "world", id);
}

std::vector<std::shared_ptr<NamedWorld>> Registry::ListWorlds() const {
  const std::lock_guard lock(mutex_);
  return Values(worlds_);
}

absl::StatusOr<std::shared_ptr<NamedWorld>> Registry::DeleteWorld(
    const std::string& id) {
  std::shared_ptr<NamedWorld> world;
  {
    const std::lock_guard lock(mutex_);
    AIRLANE_ASSIGN_OR_RETURN(world, Find(worlds_, "world", id));
    worlds_.erase(id);
  }
  LogInfo(absl::StrCat("deleted world ", id));
  return world;
}

}  // namespace airlane
